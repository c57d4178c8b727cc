file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(analysis_graph SOURCES ${sources} USES takt_analysis_history)
