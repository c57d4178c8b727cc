file(GLOB sources CONFIGURE_DEPENDS programs/any-jdk/*.java)
takt_jvm_program(generator SOURCES ${sources} JARS pekko-1.1)
takt_jvm_program(generator-11 SOURCES programs/jdk-11/Jdk11.java USES generator RELEASE 11)

takt_system_tests(generator_tests
    SOURCES generator_test.cpp
    USES GTest::gmock
    NEEDS takt libtakt program_generator program_generator-11)
