execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/find-jdk OUTPUT_VARIABLE jdk
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(TAKT_JDK ${jdk} PARENT_SCOPE)
find_package(Threads REQUIRED)

add_library(takt_jdk_headers INTERFACE)
target_include_directories(takt_jdk_headers SYSTEM INTERFACE ${jdk}/include ${jdk}/include/linux)

file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS hooks/bridge/*.java hooks/stubs/*.java)
set(bridge_classes ${CMAKE_CURRENT_BINARY_DIR}/bridge_classes.c)
add_custom_command(OUTPUT ${bridge_classes}
    COMMAND ${CMAKE_COMMAND} -DJAVAC=${jdk}/bin/javac -DSOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR}
        -DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/bridge -DOUTPUT=${bridge_classes}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_bridge.cmake
    DEPENDS ${java_sources} embed_bridge.cmake
    COMMENT "Compiling the bridge" VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(libtakt SHARED ${sources} ${bridge_classes})
set_target_properties(libtakt PROPERTIES
    OUTPUT_NAME takt LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(libtakt PRIVATE
    takt_base takt_transform takt_ipc takt_replay takt_jdk_headers Threads::Threads ${CMAKE_DL_LIBS})

# A guest in the JVM: it shows one symbol, and is never unloaded under its own threads.
target_link_options(libtakt PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,text LINKER:-z,nodelete)
if(NOT TAKT_SANITIZE)
    target_link_options(libtakt PRIVATE LINKER:-z,defs)
endif()
