takt_jvm_program(guest SOURCES Guest.java)

takt_system_tests(cli_tests
    SOURCES reading_test.cpp running_test.cpp
    USES GTest::gmock
    NEEDS takt libtakt program_guest)
