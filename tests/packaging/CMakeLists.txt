takt_system_tests(packaging_tests SOURCES install_test.cpp USES GTest::gmock
    NEEDS takt libtakt takt_manual program_guest program_philosophers jars_pekko-1.2)
