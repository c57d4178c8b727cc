find_package(ZLIB REQUIRED)
find_program(TAKT_TSC tsc REQUIRED)

takt_protobuf(pprof)

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(script ${CMAKE_CURRENT_BINARY_DIR}/page.js)
add_custom_command(
    OUTPUT ${script}
    COMMAND ${TAKT_TSC} --project ${page} --outDir ${CMAKE_CURRENT_BINARY_DIR}
    DEPENDS ${page}/page.ts ${page}/tsconfig.json
    VERBATIM)
set_source_files_properties(html.c PROPERTIES
    OBJECT_DEPENDS "${script};${page}/page.html;${page}/page.css"
    COMPILE_DEFINITIONS "TAKT_PAGE_SOURCES=\"${page}\";TAKT_PAGE_SCRIPT=\"${script}\"")

takt_folder(analysis
    SOURCES
        advice.c call_tree.c describe.c diff.c diff_html.c diff_json.c diff_text.c diff_words.c
        export.c html.c output.c owners.c pprof.pb-c.c profile.c profile_load.c report_collapsed.c
        report_html.c report_json.c report_pprof.c report_text.c saved_report.c source_name.c
        suspects.c trace_folder.c tree_json.c
        causality.c details.c history.c playback.c scene.c unanswered.c
    USES takt_base takt_ipc ZLIB::ZLIB m)
