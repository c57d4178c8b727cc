takt_unit_tests(pattern patterns_test.cpp)

takt_fuzzer(pattern_fuzz SOURCES pattern_fuzz.c USES takt_pattern)
