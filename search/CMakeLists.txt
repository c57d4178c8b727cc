file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(search SOURCES ${sources} USES takt_base takt_ipc takt_pattern takt_analysis takt_launch)
