takt_jvm_program(manual SOURCES programs/Main.java JARS pekko-1.1)

takt_system_tests(packaging_tests SOURCES install_test.cpp manual_test.cpp USES GTest::gmock
    NEEDS takt libtakt takt_manual program_guest program_manual program_philosophers jars_pekko-1.2)
