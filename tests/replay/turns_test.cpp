/* What the steps say of each turn, and what is left at the end. */
#include <gmock/gmock.h>

#include "tests/replay/world.h"

namespace takt::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST(Turns, NameTheirCauseBySenderAndOrdinal) {
    World world({{"main", "tell a go; task b; sleep 5; timer c 5; thread d"}});
    uint64_t ordinal = 0;
    for (auto [party, kind] : {std::pair{"a", TAKT_STEP_MESSAGE},
                               {"b", TAKT_STEP_TASK},
                               {"c", TAKT_STEP_TIMER},
                               {"d", TAKT_STEP_THREAD}}) {
        Step turn = world.turns_of(party).at(0);
        EXPECT_EQ(turn.kind, kind) << party;
        EXPECT_EQ(turn.sender, id_of("main")) << party;
        EXPECT_EQ(turn.ordinal, ++ordinal) << party;
    }
    EXPECT_EQ(takt_scheduler_turns(world.scheduler), 6) << "a move is no turn";
}

TEST(Turns, HoldTheirOwnEffectsAndCost) {
    Steps turns =
        World({{"main", "tell a go"}, {"a:go", "work 3; task b; work 4; sleep 1; work 9"}})
            .turns_of("a");
    ASSERT_EQ(turns.size(), 2);
    EXPECT_THAT(turns[0].kept_effects, ElementsAre(FieldsAre(TAKT_EFFECT_TASK, 0, id_of("b"))));
    EXPECT_EQ(turns[0].cost, 7);
    EXPECT_EQ(turns[0].ending, TAKT_ENDING_BLOCKED);
    EXPECT_EQ(turns[1].kind, TAKT_STEP_RESUME);
    EXPECT_EQ(turns[1].name, name_of("go"));
    EXPECT_EQ(turns[1].effect_count, 0);
    EXPECT_EQ(turns[1].cost, 9);
}

TEST(Turns, ANestedTurnSplitsTheOneAroundIt) {
    Steps steps = World({{"main", "call a go"}}).steps;
    ASSERT_EQ(steps.size(), 3);
    EXPECT_EQ(steps[0].ending, TAKT_ENDING_NESTED);
    EXPECT_EQ(steps[1].owner, id_of("a"));
    EXPECT_EQ(steps[2].owner, id_of("main"));
    EXPECT_TRUE(!steps[0].follows && steps[1].follows && steps[2].follows);
}

TEST(Turns, TheCallerOfANestedTurnWaitsForItsSends) {
    Program program = {{"main", "call a go; tell c main"}, {"a:go", "tell c a"}};
    for (uint64_t seed = 0; seed < 50; seed++)
        EXPECT_EQ(World(program, seeded(seed)).story(), "a:go c:a c:main");
}

TEST(Turns, ASendingLoopPausesSoThatItsOutboxStaysSmall) {
    World world({{"main", repeated("tell a go", 2500)}});
    std::vector<uint32_t> sizes;
    for (const Step &turn : world.turns_of("main"))
        sizes.push_back(turn.effect_count);
    EXPECT_THAT(sizes, ElementsAre(1024, 1024, 452));
    EXPECT_EQ(world.log.size(), 2500);
}

TEST(Turns, OneThatHasSentNothingNeverPausesAtALock) {
    EXPECT_EQ(World({{"main", repeated("flush", 100)}}).steps.size(), 1);
}

TEST(Ending, ExitCutsTheRunningTurn) {
    Steps steps = World({{"main", "tell a go; exit"}}).steps;
    ASSERT_EQ(steps.size(), 1);
    EXPECT_EQ(steps[0].ending, TAKT_ENDING_CUT);
}

TEST(Ending, FreeingHandsBackAllPendingWorkOnce) {
    World world({{"main", "task ready; timer set 99; tell a 1; task gated; thread waiting;"
                          "timer cancelled 5; cancel cancelled; tell a 2; timer late 5; exit"}});
    world.end();
    EXPECT_EQ(world.dropped_letters, 2);
    EXPECT_EQ(world.dropped_jobs, 4);
}

TEST(Ending, AFailedSchedulerDecidesAndWritesNothingMore) {
    World world({{"main", "read; mark back"}});
    takt_scheduler_fail(world.scheduler);
    world.finish_reading("main");
    world.run();
    EXPECT_EQ(world.last.kind, TAKT_DECISION_STOP);
    EXPECT_EQ(world.stop(), TAKT_STOP_NO_MEMORY);
    EXPECT_EQ(world.steps.size(), 1);
}

} // namespace
} // namespace takt::test
