# lib/takt-api.jar and include/takt_sampler.h: what users compile against.

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} takt/api/*.java
    takt/api/test/*.java)
file(GLOB_RECURSE stubs CONFIGURE_DEPENDS stubs/*.java)
# With this inside, Maven installs the jar without being told its name.
set(pom META-INF/maven/takt/takt-api/pom.xml)
configure_file(pom.xml.in ${pom} @ONLY)
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
set(jar ${PROJECT_BINARY_DIR}/lib/takt-api.jar)
add_custom_command(OUTPUT ${jar}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${classes} ${PROJECT_BINARY_DIR}/lib
    COMMAND ${TAKT_JDK}/bin/javac -source 8 -target 8 -Xlint:all,-options -Werror -d ${classes}
        ${sources} ${stubs}
    COMMAND ${TAKT_JDK}/bin/jar cf ${jar} -C ${classes} takt -C ${CMAKE_CURRENT_BINARY_DIR} ${pom}
    DEPENDS ${sources} ${stubs} ${CMAKE_CURRENT_BINARY_DIR}/${pom} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling takt-api.jar" VERBATIM)
add_custom_target(takt_api_jar ALL DEPENDS ${jar})
add_dependencies(libtakt takt_api_jar)

configure_file(takt_sampler.h ${PROJECT_BINARY_DIR}/include/takt_sampler.h COPYONLY)
