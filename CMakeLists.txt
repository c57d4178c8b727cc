cmake_minimum_required(VERSION 3.21)
project(takt VERSION 0.1.0 LANGUAGES C)

option(TAKT_TESTS "Build the tests and benchmarks" ON)

include(cmake/Folders.cmake)
include(cmake/Sanitizers.cmake)

foreach(folder base transform ipc pattern replay agent api analysis launch search viewer debugger cli)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()

if(TAKT_TESTS)
    enable_language(CXX)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
