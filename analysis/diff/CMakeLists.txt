file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(analysis_diff SOURCES ${sources} USES takt_analysis_report)
