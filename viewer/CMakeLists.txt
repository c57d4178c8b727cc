# Builds viewer.html. The packages that it needs, and no others, are installed in the build folder.
find_program(TAKT_NODE node REQUIRED)
find_program(TAKT_NPM npm REQUIRED)

set(manifests ${PROJECT_SOURCE_DIR}/package.json ${PROJECT_SOURCE_DIR}/package-lock.json)
add_custom_command(
    OUTPUT node_modules/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
    COMMAND ${TAKT_NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund
        --loglevel=error
    DEPENDS ${manifests}
    COMMENT "Installing the viewer's npm packages" VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.ts *.css *.html *.mjs)
add_custom_command(
    OUTPUT viewer.html
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/bundle.mjs .
    COMMAND ${TAKT_NODE} bundle.mjs ${CMAKE_CURRENT_SOURCE_DIR} viewer.html
    DEPENDS ${sources} ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json
    VERBATIM)
add_custom_target(viewer_page DEPENDS viewer.html)
