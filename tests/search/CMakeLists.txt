takt_unit_tests(search schedule_test.cpp)
target_link_libraries(search_tests PRIVATE made_trace)

file(GLOB bug_sources CONFIGURE_DEPENDS programs/*)
# Compiled against the older Pekko, since one of the bugs is its own.
takt_jvm_program(bugs SOURCES ${bug_sources} JARS pekko-1.0)

takt_jvm_program(lodger SOURCES lodger/Lodger.java JARS testing)

takt_system_tests(explore_tests SOURCES explore_test.cpp USES GTest::gmock
    NEEDS takt libtakt program_bugs program_actors-pekko jars_pekko-1.1 jars_pekko-remote
        jars_workloads program_lodger)

add_library(sabotage MODULE sabotage.c)
target_link_libraries(sabotage PRIVATE ${CMAKE_DL_LIBS})
jvm_library(crashing_sampler crashing_sampler.c)
takt_system_tests(blame_tests SOURCES blame_test.cpp USES GTest::gmock
    NEEDS takt libtakt program_bugs sabotage crashing_sampler)

takt_jvm_program(interleaved SOURCES threads/Insiders.java threads/Interleaved.java)
takt_jvm_program(scripted SOURCES threads/Scripted.java)
takt_system_tests(switch_tests SOURCES switch_test.cpp USES GTest::gmock
    NEEDS takt libtakt program_interleaved program_scripted program_bugs program_actors-pekko jars_pekko-1.1)

takt_jvm_program(needles SOURCES threads/Needles.java threads/Meter.java)
takt_system_tests(learning_tests SOURCES learning_test.cpp USES GTest::gmock
    NEEDS takt libtakt program_needles)
