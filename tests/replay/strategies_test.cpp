/* Each strategy keeps its character in a crowd and after a long wait, and starves nobody. */
#include <algorithm>
#include <gtest/gtest.h>

#include "tests/replay/world.h"

namespace takt::test {
namespace {

constexpr int CROWD = 3000;

Settings picking_by(takt_picking picking, uint64_t seed) {
    Settings settings = seeded(seed);
    settings.picking = picking;
    return settings;
}

/* Threads t0, t1 and so on, which all wait for the flag `go`, and then run `code` with # as their
 * number. */
std::string add_crowd(Program &program, int size, const std::string &code) {
    std::string start;
    for (int i = 0; i < size; i++) {
        std::string name = "t" + std::to_string(i), own = code;
        for (size_t at; (at = own.find('#')) != std::string::npos;)
            own.replace(at, 1, std::to_string(i));
        program[name] = "await go;" + own;
        start += "thread " + name + ";";
    }
    return start + "sleep 1000000000;";
}

Program crowd(const std::string &code) {
    Program program;
    program["main"] = add_crowd(program, CROWD, code) + "open go";
    return program;
}

/* The share of the log's lines, from `from` on, that equal the line before. */
double share_of_repeats(const Lines &log, size_t from = 0) {
    size_t repeats = 0;
    for (size_t i = from + 1; i < log.size(); i++)
        repeats += log[i] == log[i - 1];
    return double(repeats) / double(log.size() - from);
}

TEST(Strategies, PctLetsOnePartyGetAheadOfThousands) {
    const Program program = crowd(repeated("mark #; sleep 0", 4));
    for (uint64_t seed = 1; seed <= 4; seed++)
        EXPECT_GT(share_of_repeats(World(program, picking_by(TAKT_PICK_PCT, seed)).log), 0.5);
}

TEST(Strategies, DelayKeepsThousandsRoughlyInTheOrderThatTheyCame) {
    const Program program = crowd("mark first; sleep 0; mark second");
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Lines log = World(program, picking_by(TAKT_PICK_DELAY, seed)).log;
        EXPECT_GT(std::count(log.begin(), log.begin() + CROWD, "first"), CROWD * 9 / 10);
    }
}

/* A new step's priority is fresh, while those that wait have all lost before. */
TEST(Strategies, PosFavoursNewStepsOverThousandsThatDoNotRaceWithThem) {
    const Program program = crowd(repeated("mark #; sleep 0", 4));
    for (uint64_t seed = 1; seed <= 4; seed++)
        EXPECT_GT(share_of_repeats(World(program, picking_by(TAKT_PICK_POS, seed)).log), 0.25);
}

TEST(Strategies, PosDrawsAgainForThousandsThatRaceForOneMailbox) {
    /* Nested turns fill every outbox before any step is picked. */
    Program program;
    for (int i = 0; i < CROWD; i++) {
        program["main"] += "call a" + std::to_string(i) + " go;";
        program["a" + std::to_string(i) + ":go"] = "tell sink one; tell sink two";
    }
    Settings settings = picking_by(TAKT_PICK_POS, 1);
    settings.allows_remote = true;
    World world(program, settings);
    Lines senders;
    for (const Step &step : world.steps) {
        if (step.kind == TAKT_STEP_MOVE)
            senders.push_back(std::to_string(step.owner));
    }
    EXPECT_EQ(world.turns_of("sink").size(), 2 * CROWD);
    EXPECT_LT(share_of_repeats(senders), 0.05) << "a sender's second message has no head start";
    EXPECT_GT(std::set(senders.begin(), senders.begin() + CROWD / 10).size(), CROWD / 11);
}

TEST(Strategies, PctIsStillItselfAfterALongWait) {
    Program program;
    /* Every task is a new chain, so a chain that has dropped waits for them all. */
    constexpr int tasks = 6000;
    for (int i = 0; i < tasks; i++)
        program["k" + std::to_string(i)] =
            "task k" + std::to_string(i + 1) + "; task j" + std::to_string(i);
    program["k" + std::to_string(tasks)] = "sleep 1000000000; open go";
    program["main"] = add_crowd(program, 8, repeated("mark #; sleep 0", 200)) + "task k0;" +
                      repeated("sleep 0", 1000);
    for (uint64_t seed = 1; seed <= 6; seed++)
        EXPECT_GT(share_of_repeats(World(program, picking_by(TAKT_PICK_PCT, seed)).log), 0.5)
            << seed;
}

TEST(Strategies, LetAProgramEndThatIsBusyUntilASlowPartyHasDone) {
    Program program = {{"a:ball", "tell b ball; tell c fan"}, {"b:ball", "tell a ball"}};
    program["main"] = "tell a ball;" + repeated("sleep 0", 2000) + "exit";
    for (takt_picking picking : {TAKT_PICK_PCT, TAKT_PICK_POS, TAKT_PICK_DELAY}) {
        for (uint64_t seed = 1; seed <= 4; seed++) {
            Settings settings = picking_by(picking, seed);
            settings.until_turns = 60000;
            EXPECT_EQ(World(program, settings).stop(), TAKT_STOP_NONE) << picking << ' ' << seed;
        }
    }
}

} // namespace
} // namespace takt::test
