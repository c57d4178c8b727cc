takt_unit_tests(base
    containers_test.cpp lock_test.cpp options_test.cpp packages_test.cpp peer_test.cpp text_test.cpp)
target_link_libraries(base_tests PRIVATE takt_test_support GTest::gmock)

takt_fuzzer(options_fuzz SOURCES options_fuzz.c USES takt_base)
