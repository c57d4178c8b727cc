# Like unit tests, but across folders.
add_executable(fault_tests failing.c harm_test.cpp shortage_test.cpp)
target_link_libraries(fault_tests PRIVATE takt_cli made_trace transform_test_support GTest::gtest_main)
target_link_options(fault_tests PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=write)
gtest_discover_tests(fault_tests DISCOVERY_MODE PRE_TEST
    PROPERTIES LABELS unit ENVIRONMENT ASAN_OPTIONS=hard_rss_limit_mb=1024)
add_dependencies(unit_tests fault_tests)
