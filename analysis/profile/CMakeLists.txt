file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(analysis_profile SOURCES ${sources} USES takt_analysis_common)
