takt_unit_tests(analysis advice_test.cpp diff_test.cpp outside_test.cpp report_test.cpp
    source_name_test.cpp why_test.cpp)
target_link_libraries(analysis_tests PRIVATE made_trace)

takt_system_tests(viewer_tests SOURCES viewers_test.cpp USES takt_analysis made_trace)

takt_fuzzer(trace_fuzz SOURCES trace_fuzz.c every_format.c USES takt_analysis)
takt_fuzzer(saved_report_fuzz SOURCES saved_report_fuzz.c every_format.c USES takt_analysis)
takt_fuzzer(what_if_fuzz SOURCES what_if_fuzz.c USES takt_analysis)
