takt_jvm_program(services SOURCES programs/Office.java programs/Pacts.java programs/Shop.java
    programs/Shoppers.java ../suites/programs/logback-test.xml JARS service)

takt_system_tests(services_tests
    SOURCES services_test.cpp
    USES GTest::gmock
    NEEDS takt libtakt program_services)
