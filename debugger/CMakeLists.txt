find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
takt_folder(debugger SOURCES ${sources} USES takt_base takt_ipc takt_pattern takt_analysis takt_launch
    Threads::Threads)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/web/CMakeLists.txt)
    add_subdirectory(web)
endif()
