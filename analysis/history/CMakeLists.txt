file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(analysis_history SOURCES ${sources} USES takt_analysis_profile)
