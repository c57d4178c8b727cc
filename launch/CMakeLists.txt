takt_folder(launch SOURCES launch.c process.c staging.c USES takt_base takt_ipc)
