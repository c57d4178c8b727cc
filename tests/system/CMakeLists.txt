takt_system_tests(system_tests
    SOURCES subject.cpp serial_run.cpp change_test.cpp ending_test.cpp examples_test.cpp
        inputs_test.cpp orders_test.cpp repeat_test.cpp
    NEEDS takt libtakt jars_pekko-1.7 program_actors-akka program_actors-pekko program_box-office
        program_philosophers program_threads)
