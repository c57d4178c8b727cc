/* Virtual time, timers, limits, and the parties that are outside. */
#include <gmock/gmock.h>

#include "tests/replay/world.h"

namespace takt::test {
namespace {

constexpr uint64_t hour_ns = UINT64_C(3600) * 1000 * 1000 * 1000;

Settings without_tick(uint64_t seed = 1) {
    Settings settings = seeded(seed);
    settings.tick_ns = 0;
    return settings;
}

const Program endless_rally = {
    {"main", "tell a ball"}, {"a:ball", "tell b ball"}, {"b:ball", "tell a ball"}};

Program rally_beside(const std::string &main) {
    Program program = endless_rally;
    program["main"] += "; " + main;
    return program;
}

TEST(Time, JumpsToTheNextDeadlineWhenNothingCanRun) {
    World world({{"main", "timer t 500; sleep " + std::to_string(hour_ns)}}, without_tick());
    EXPECT_EQ(world.turns_of("t").at(0).time_ns, 500);
    EXPECT_EQ(world.turns_of("main").at(1).time_ns, hour_ns);
    EXPECT_EQ(world.last.kind, TAKT_DECISION_QUIET);
}

TEST(Time, MovesAMicrosecondAtEachReading) {
    EXPECT_EQ(World({{"main", "clock; clock; clock"}}, without_tick()).story(), "1000 2000 3000");
}

TEST(Time, MovesByAtMostATickAStepAndHalfOfOneOnAverage) {
    Settings settings;
    settings.tick_ns = 100;
    settings.until_turns = 1000;
    Steps steps = World(endless_rally, settings).steps;
    for (size_t i = 1; i < steps.size(); i++)
        ASSERT_LE(steps[i].time_ns - steps[i - 1].time_ns, 100);
    EXPECT_NEAR(double(steps.back().time_ns) / double(steps.size()), 50, 5);
}

TEST(Timers, RaceWithActorsThatAreNeverIdle) {
    Program program = rally_beside("timer t 1000");
    program["t"] = "exit";
    World world(program);
    EXPECT_THAT(world.turns_of("t").at(0).time_ns,
                testing::AllOf(testing::Ge(1000), testing::Lt(1200)));
    EXPECT_GT(world.log.size(), 50);
}

TEST(Timers, FireByDeadlineAndThenInTheOrderThatTheyWereSet) {
    Program program = {{"main", "timer c 2; timer a 1; timer b 1; timer d 2; clock"}};
    for (const char *timer : {"a", "b", "c", "d"})
        program[timer] = "mark " + std::string(timer);
    for (uint64_t seed = 0; seed < 50; seed++)
        EXPECT_EQ(World(program, without_tick(seed)).story(), "1000 a b c d");
}

TEST(Timers, NeverFireOnceCancelledWhereverTheyWait) {
    const Program cases = {{"behind an outbox", "tell c 1; timer t 5; cancel t"},
                           {"on the agenda", "timer t 5000; sleep 100; cancel t"},
                           {"due", "timer first 5; timer t 5"}};
    for (const auto &[where, main] : cases) {
        World world({{"main", main}, {"first", "cancel t"}}, without_tick());
        EXPECT_THAT(world.turns_of("t"), testing::IsEmpty()) << where;
        EXPECT_LE(takt_scheduler_now(world.scheduler), 100) << where;
        world.end();
        EXPECT_EQ(world.dropped_jobs, 0) << where;
    }
}

TEST(Waits, AQuickAnswerAlwaysBeatsALongTimeoutWhichIsThenForgotten) {
    Program program = {{"main", "tell a ask; await answer 3000000000; mark answered"},
                       {"a:ask", "sleep 1000000; open answer"}};
    for (uint64_t seed = 0; seed < 50; seed++) {
        World world(program, seeded(seed));
        EXPECT_EQ(world.story(), "a:ask answered");
        EXPECT_LT(takt_scheduler_now(world.scheduler), 2000000);
    }
}

TEST(Waits, TimeOutWhenNobodyAnswers) {
    EXPECT_EQ(World({{"main", "await answer 7000; clock"}}, without_tick()).story(),
              "timeout 8000");
}

TEST(Waits, PollingMovesTimeSoThatATimerCanEndIt) {
    World world({{"main", "timer t 50000; spin flag"}, {"t", "open flag"}}, without_tick());
    Step first = world.turns_of("main").at(0);
    EXPECT_EQ(first.ending, TAKT_ENDING_YIELDED);
    EXPECT_EQ(first.polls, 50);
    EXPECT_EQ(world.turns_of("main").back().ending, TAKT_ENDING_DONE);
}

TEST(Limits, UntilTurnsKeepsTheStartOfTheSameSchedule) {
    Settings settings;
    settings.until_turns = 40;
    Lines longer = describe(World(endless_rally, settings).steps);
    settings.until_turns = 10;
    World cut(endless_rally, settings);
    EXPECT_EQ(cut.stop(), TAKT_STOP_UNTIL);
    EXPECT_EQ(takt_scheduler_turns(cut.scheduler), 10);
    longer.resize(cut.steps.size());
    EXPECT_EQ(describe(cut.steps), longer);
}

TEST(Limits, UntilTurnsStopsBeforeANestedTurnToo) {
    Settings settings;
    settings.until_turns = 3;
    World world({{"main", "call a 1; call a 2"}}, settings);
    EXPECT_EQ(world.stop(), TAKT_STOP_UNTIL);
    EXPECT_EQ(world.story(), "a:1");
    EXPECT_EQ(world.steps.size(), 3);
}

TEST(Limits, UntilATimeEndsTheRunThereWhateverItIsDoing) {
    Settings settings = without_tick();
    settings.until_ns = 5000;
    for (const char *main :
         {"sleep 4999; mark early; sleep 2; mark late", "mark early; spin never"}) {
        World world({{"main", main}}, settings);
        EXPECT_EQ(world.stop(), TAKT_STOP_UNTIL) << main;
        EXPECT_EQ(world.story(), "early") << main;
        EXPECT_EQ(takt_scheduler_now(world.scheduler), 5000) << main;
    }
}

TEST(Outside, IdleTimePassesOnlyAsTheCallerWaits) {
    World world({{"main", "timer t 9000; read"}, {"t", "mark fired"}}, without_tick());
    ASSERT_EQ(world.last.kind, TAKT_DECISION_WAIT);
    EXPECT_EQ(world.last.wait_ns, 9000);

    takt_scheduler_waited(world.scheduler, 4000);
    world.run();
    EXPECT_EQ(world.last.wait_ns, 5000);
    EXPECT_EQ(world.story(), "");

    takt_scheduler_waited(world.scheduler, 5000);
    world.run();
    EXPECT_EQ(world.story(), "fired");
    EXPECT_EQ(world.last.wait_ns, TAKT_NEVER);

    world.finish_reading("main");
    world.run();
    EXPECT_EQ(world.last.kind, TAKT_DECISION_QUIET);
}

TEST(Outside, AnUnmanagedThreadKeepsTheClockFromJumpingUntilItEnds) {
    World world({{"main", "read; sleep 9000; mark woke"}}, without_tick());
    takt_scheduler_count_outsiders(world.scheduler, 1);
    world.finish_reading("main");
    world.run();
    EXPECT_EQ(world.last.kind, TAKT_DECISION_WAIT);

    takt_scheduler_count_outsiders(world.scheduler, -1);
    world.run();
    EXPECT_EQ(world.story(), "woke");
}

/* `main` returns from its input just as a timer sets the actors going. */
std::string story_of_return(Program program, uint64_t seed) {
    program["main"] = "timer t 10; read; mark back; exit";
    program["t"] = "tell a ball";
    World world(program, without_tick(seed));
    takt_scheduler_waited(world.scheduler, 10);
    world.finish_reading("main");
    world.run();
    return world.story();
}

TEST(Outside, AThreadThatReturnsLetsTheOthersFinish) {
    for (uint64_t seed = 0; seed < 20; seed++)
        EXPECT_EQ(story_of_return({{"a:ball", "tell b ball"}}, seed), "a:ball b:ball back");
}

TEST(Outside, AThreadThatReturnsDoesNotWaitForEver) {
    EXPECT_THAT(story_of_return(endless_rally, 1), testing::EndsWith(":ball back"));
}

} // namespace
} // namespace takt::test
