# lib/takt-api.jar and include/takt_sampler.h: what users compile against.

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} takt/api/*.java)
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
set(jar ${PROJECT_BINARY_DIR}/lib/takt-api.jar)
add_custom_command(OUTPUT ${jar}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${classes} ${PROJECT_BINARY_DIR}/lib
    COMMAND ${TAKT_JDK}/bin/javac -source 8 -target 8 -Xlint:all,-options -Werror -d ${classes}
        ${sources}
    COMMAND ${TAKT_JDK}/bin/jar cf ${jar} -C ${classes} takt
    DEPENDS ${sources} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling takt-api.jar" VERBATIM)
add_custom_target(takt_api_jar ALL DEPENDS ${jar})
add_dependencies(libtakt takt_api_jar)

configure_file(takt_sampler.h ${PROJECT_BINARY_DIR}/include/takt_sampler.h COPYONLY)
