add_library(made_trace STATIC made_trace.cpp random_steps.cpp)
target_link_libraries(made_trace PUBLIC takt_ipc takt_test_support GTest::gmock)

takt_unit_tests(ipc effect_map_test.cpp masker_test.cpp
    trace_file_test.cpp trace_test.cpp window_test.cpp)
target_link_libraries(ipc_tests PRIVATE made_trace)
