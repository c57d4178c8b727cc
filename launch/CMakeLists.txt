takt_folder(launch SOURCES child.c launch.c process.c staging.c USES takt_base takt_ipc)
