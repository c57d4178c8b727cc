find_package(PkgConfig REQUIRED)
pkg_check_modules(TEST_JANSSON REQUIRED IMPORTED_TARGET jansson)

add_library(takt_test_support STATIC files.cpp json.cpp process.cpp setup.cpp)
target_include_directories(takt_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(takt_test_support PRIVATE PkgConfig::TEST_JANSSON)
set_source_files_properties(setup.cpp PROPERTIES COMPILE_DEFINITIONS
    "TAKT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";TAKT_BINARY_DIR=\"${PROJECT_BINARY_DIR}\";TAKT_CACHE_DIR=\"${TAKT_CACHE}\"")
