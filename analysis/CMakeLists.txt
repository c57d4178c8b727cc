takt_folder(analysis
    SOURCES
        call_tree.c describe.c export.c output.c owners.c profile.c profile_load.c
        report_collapsed.c report_json.c report_text.c source_name.c trace_folder.c tree_json.c
    USES takt_base takt_ipc m)
