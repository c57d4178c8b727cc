find_library(TAKT_EDIT_LIBRARY edit REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main[.]c$")
takt_folder(cli SOURCES ${sources}
    USES takt_base takt_ipc takt_analysis takt_launch takt_search takt_debugger takt_web
        takt_doctor ZLIB::ZLIB ${TAKT_EDIT_LIBRARY})

add_executable(takt main.c)
target_link_libraries(takt PRIVATE takt_cli)
set_target_properties(takt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
