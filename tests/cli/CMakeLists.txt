takt_jvm_program(guest SOURCES Guest.java)
takt_jvm_program(vault SOURCES Vault.scala JARS pekko-1.1)

takt_system_tests(cli_tests
    SOURCES formats_test.cpp keeping_test.cpp masking_test.cpp reading_test.cpp running_test.cpp
    USES GTest::gmock
    NEEDS takt libtakt program_guest program_vault program_philosophers jars_akka-actor)
