include(${PROJECT_SOURCE_DIR}/cmake/Testing.cmake)

foreach(folder support programs base transform ipc pattern replay agent live analysis launch search
        debugger viewer answers cli faults packaging suites services system)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
