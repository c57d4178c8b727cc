# All of the folders at once. Each uses only some of those before it.
add_library(takt_analysis INTERFACE)
foreach(folder common profile report diff history graph why export merge)
    add_subdirectory(${folder})
    target_link_libraries(takt_analysis INTERFACE takt_analysis_${folder})
endforeach()
