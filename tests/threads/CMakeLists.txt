# The agent's concurrent C without a JVM, whose own locks ThreadSanitizer cannot see.
set(agent ${PROJECT_SOURCE_DIR}/agent)
add_executable(threads_tests fence_test.cpp threads_test.cpp
    ${agent}/observe/live/channel.c ${agent}/observe/live/events.c
    ${agent}/control/record/journal.c ${agent}/control/record/stripe.c)
target_link_libraries(threads_tests PRIVATE made_trace takt_jdk_headers GTest::gtest_main)
gtest_discover_tests(threads_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS unit)
add_dependencies(unit_tests threads_tests)
