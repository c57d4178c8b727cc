takt_jvm_program(planted SOURCES programs/Node.java programs/Planted.java JARS pekko-remote)

takt_system_tests(answers_tests
    SOURCES answers_test.cpp
    USES GTest::gmock made_trace
    NEEDS takt libtakt program_planted)
