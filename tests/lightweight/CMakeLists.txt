takt_jvm_program(lightweight SOURCES programs/Forks.java programs/Loom.java programs/Virtual.java)
takt_jvm_program(pool-suites SOURCES programs/Suites.java JARS testing USES lightweight)
takt_jvm_program(questions SOURCES programs/Questions.java JARS pekko-1.1)

takt_system_tests(lightweight_tests
    SOURCES recorded_test.cpp seeded_test.cpp
    USES GTest::gmock
    NEEDS takt libtakt program_lightweight program_pool-suites program_questions jars_pekko-1.7)
