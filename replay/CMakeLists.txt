file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
takt_folder(replay SOURCES ${sources} USES takt_base takt_ipc)
