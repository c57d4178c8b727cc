file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(analysis_common SOURCES ${sources} USES takt_base takt_ipc m)
