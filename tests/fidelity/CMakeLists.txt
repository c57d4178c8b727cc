takt_jvm_program(scenes SOURCES programs/Scenes.java JARS pekko-1.1)

takt_system_tests(fidelity_tests
    SOURCES scenes_test.cpp
    USES GTest::gmock
    NEEDS takt libtakt program_scenes)
