file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(analysis_why SOURCES ${sources} USES takt_analysis_graph takt_analysis_report)
