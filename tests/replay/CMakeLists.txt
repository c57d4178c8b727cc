takt_unit_tests(replay
    world.cpp agenda_test.cpp choices_test.cpp following_test.cpp held_test.cpp orders_test.cpp strategies_test.cpp
    time_test.cpp turns_test.cpp)
target_link_libraries(replay_tests PRIVATE GTest::gmock)
