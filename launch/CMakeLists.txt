takt_folder(launch SOURCES adaptation.c build_tool.c child.c launch.c process.c staging.c
    USES takt_base takt_ipc)
