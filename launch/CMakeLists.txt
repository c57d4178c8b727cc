takt_folder(launch SOURCES launch.c process.c USES takt_base takt_ipc)
