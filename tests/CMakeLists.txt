find_package(GTest REQUIRED)
include(GoogleTest)

# takt_unit_tests(FOLDER file...) links a folder's tests to that folder alone.
function(takt_unit_tests folder)
    add_executable(${folder}_tests ${ARGN})
    target_link_libraries(${folder}_tests PRIVATE takt_${folder} GTest::gtest_main)
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS unit)
endfunction()

foreach(folder base transform ipc replay agent analysis launch cli)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
