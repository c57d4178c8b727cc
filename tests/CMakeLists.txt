include(${PROJECT_SOURCE_DIR}/cmake/Testing.cmake)

foreach(folder support programs base transform ipc replay agent analysis launch cli system)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
