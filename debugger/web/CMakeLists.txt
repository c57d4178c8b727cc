find_package(Threads REQUIRED)
find_library(TAKT_WEBSOCKETS websockets REQUIRED)

set(page ${PROJECT_BINARY_DIR}/viewer/viewer.html)
set_source_files_properties(page.c PROPERTIES
    OBJECT_DEPENDS ${page} COMPILE_DEFINITIONS "TAKT_VIEWER_PAGE=\"${page}\"")

file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(web SOURCES ${sources} USES takt_debugger ${TAKT_WEBSOCKETS} Threads::Threads)
add_dependencies(takt_web viewer_page)
