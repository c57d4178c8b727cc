file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(analysis_merge SOURCES ${sources} USES takt_analysis_graph)
