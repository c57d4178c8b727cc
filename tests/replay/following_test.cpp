/* Replays: of the same program, of one that changed harmlessly, and of one that went astray. */
#include <gmock/gmock.h>

#include <random>

#include "tests/replay/world.h"

namespace takt::test {
namespace {

using testing::FieldsAre;

/* Makes programs that end, since handlers send only to later actors and every wait times out. */
class Author {
  public:
    explicit Author(uint32_t seed) : random_(seed) {}

    Program write() {
        for (int actor = 0; actor < actors; actor++)
            program_["a" + std::to_string(actor) + ":go"] = code(actor + 1, 0);
        program_["main"] = code(0, 2) + code(0, 2);
        return program_;
    }

  private:
    static constexpr int actors = 4;

    std::string code(int first_receiver, int generations) {
        std::string text;
        for (int length = 2 + below(4); length > 0; length--)
            text += operation(first_receiver, generations) + ";";
        return text;
    }

    std::string operation(int first_receiver, int generations) {
        std::string flag = "flag" + std::to_string(below(3));
        std::string delay = std::to_string(below(3000));
        int choice = below(generations ? 12 : 8);
        if (choice >= 8)
            return offspring(delay, generations - 1);
        if (choice >= 5 && first_receiver < actors)
            return "tell a" + std::to_string(first_receiver + below(actors - first_receiver)) +
                   " go";
        const Lines others = {"flush", "clock", "sleep " + delay, "await " + flag + " " + delay,
                              "flush; open " + flag};
        return others[choice % others.size()];
    }

    std::string offspring(const std::string &delay, int generations) {
        std::string name = "p" + std::to_string(++parties_);
        program_[name] = "mark " + name + ";" + code(0, generations);
        const Lines ways = {"task " + name, "thread " + name, "timer " + name + " " + delay,
                            "timer " + name + " " + delay + "; flush; cancel " + name,
                            "call " + name + " go"};
        program_[name + ":go"] = program_[name];
        return ways[below(int(ways.size()))];
    }

    int below(int bound) {
        return int(random_() % bound);
    }

    std::mt19937 random_;
    Program program_;
    int parties_ = 0;
};

TEST(Following, RepeatsAnyProgramStepForStep) {
    for (uint32_t seed = 0; seed < 300 && !HasFailure(); seed++) {
        SCOPED_TRACE(seed);
        Program program = Author(seed).write();
        Settings settings = seeded(seed);
        settings.tick_ns = 500;
        World original(program, settings);
        World replay(program, following(original.steps));
        EXPECT_EQ(replay.stop(), TAKT_STOP_TRACE_END);
        EXPECT_EQ(describe(replay.steps), describe(original.steps));
        EXPECT_EQ(replay.story(), original.story());
    }
}

const Program locking = {{"main", repeated("tell a go; tell b go", 4)},
                         {"a:go", "tell c 1; flush; tell c 2; flush"},
                         {"b:go", "tell c 3; tell c 4"}};

Program changed(Program program, const std::string &entry, const std::string &code) {
    program[entry] = code;
    return program;
}

void expect_same_story(const Program &before, const Program &after) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        World original(before, seeded(seed));
        World replay(after, following(original.steps));
        ASSERT_EQ(replay.stop(), TAKT_STOP_TRACE_END) << "seed " << seed;
        ASSERT_EQ(replay.story(), original.story()) << "seed " << seed;
    }
}

TEST(Following, SurvivesTheLossOfAPausePoint) {
    expect_same_story(locking, changed(locking, "a:go", "tell c 1; tell c 2"));
}

TEST(Following, SurvivesANewPausePoint) {
    expect_same_story(locking, changed(locking, "b:go", "flush; tell c 3; flush; tell c 4; flush"));
}

TEST(Following, ServesTheBytesOfASeededRunsInputs) {
    Program program = changed(locking, "a:go", "input one; tell c 1; flush; input two; input 3");
    expect_same_story(program,
                      changed(program, "a:go", "input x; tell c 1; flush; input y; input z"));
}

TEST(Following, LosesTheMessagesThatItsScriptLost) {
    int lost = 0;
    for (uint64_t seed = 0; seed < 50; seed++) {
        Settings lossy = seeded(seed);
        lossy.allows_loss = true;
        World original(locking, lossy);
        ASSERT_EQ(World(locking, following(original.steps)).story(), original.story()) << seed;
        for (const Step &step : original.steps)
            lost += step.is_lost;
    }
    EXPECT_GT(lost, 0);
}

TEST(Following, KeepsAFaultAndGoesOn) {
    World original(locking, seeded(1));
    const takt_fault fault{TAKT_FAULT_CLOG, false, 0, nullptr};
    Step faulty{};
    faulty.kind = TAKT_STEP_FAULT;
    faulty.fault = &fault;
    Steps recorded;
    for (const Step &step : original.steps)
        recorded.insert(recorded.end(), {faulty, step});
    World replay(locking, following(recorded));
    EXPECT_EQ(replay.stop(), TAKT_STOP_TRACE_END);
    EXPECT_EQ(describe(replay.steps), describe(recorded));
}

TEST(Following, SurvivesOtherDeadlines) {
    Program program = {{"main", "timer t 1000; sleep 5000; tell c main"}, {"t", "tell c t"}};
    expect_same_story(program, changed(program, "main", "timer t 3000; sleep 9000; tell c main"));
    expect_same_story(program, changed(program, "main", "timer t 10; sleep 5; tell c main"));
}

TEST(Following, YieldsAtTheSamePoll) {
    Program program = {{"main", "timer t 50000; spin flag; clock"}, {"t", "open flag"}};
    expect_same_story(program, program);
}

TEST(Following, GivesTheNewCosts) {
    Program program = {{"main", "work 5"}};
    World replay({{"main", "work 8"}}, following(World(program).steps));
    EXPECT_EQ(replay.steps.at(0).cost, 8);
}

TEST(Following, WaitsForAThreadThatIsOutsideUntilToldToGiveUp) {
    Program program = {{"main", "read; mark back"}};
    World original(program);
    original.finish_reading("main");
    original.run();

    World patient(program, following(original.steps));
    ASSERT_EQ(patient.last.kind, TAKT_DECISION_WAIT);
    EXPECT_NE(patient.last.scheduled, nullptr);
    patient.finish_reading("main");
    patient.run();
    EXPECT_EQ(describe(patient.steps), describe(original.steps));

    World impatient(program, following(original.steps));
    takt_scheduler_give_up(impatient.scheduler);
    EXPECT_EQ(impatient.stop(), TAKT_STOP_DIVERGED);
}

TEST(Following, AsksForTheSignalThatEndedTheRecording) {
    Program program = {{"main", "tell a go"}, {"signal", "mark hooks; exit"}};
    World original(program);
    original.deliver_signal(15);
    original.run();

    World replay(program, following(original.steps));
    ASSERT_EQ(replay.last.kind, TAKT_DECISION_SIGNAL);
    replay.deliver_signal(replay.last.signal);
    replay.run();
    EXPECT_EQ(replay.stop(), TAKT_STOP_TRACE_END);
    EXPECT_EQ(replay.story(), "a:go hooks");
}

/* Turn 1 is main's, 2 is a's, 3 is c's. */
const Program relay = {{"main", "tell a go"}, {"a:go", "tell c one"}};

takt_divergence divergence_of(const Program &program, const Steps &recorded = World(relay).steps) {
    World replay(program, following(recorded));
    EXPECT_EQ(replay.stop(), TAKT_STOP_DIVERGED);
    EXPECT_EQ(replay.last.kind == TAKT_DECISION_STOP,
              replay.divergence().kind != TAKT_DIVERGED_EXIT);
    return replay.divergence();
}

const auto sends_one_to_c = FieldsAre(TAKT_EFFECT_SEND, name_of("one"), id_of("c"));

TEST(Divergence, NamesASendThatWentElsewhere) {
    takt_divergence found = divergence_of(changed(relay, "a:go", "tell d one"));
    EXPECT_EQ(found.kind, TAKT_DIVERGED_EFFECT);
    EXPECT_EQ(found.turn, 2);
    EXPECT_EQ(found.actual.owner, id_of("a"));
    EXPECT_THAT(found.expected_effect, sends_one_to_c);
    EXPECT_EQ(found.actual_effect.target, id_of("d"));
}

TEST(Divergence, NamesAnotherMessageOrKindOfEffect) {
    EXPECT_EQ(divergence_of(changed(relay, "a:go", "tell c two")).actual_effect.name,
              name_of("two"));
    EXPECT_EQ(divergence_of(changed(relay, "a:go", "task c")).actual_effect.kind, TAKT_EFFECT_TASK);
}

TEST(Divergence, NamesAMissingSend) {
    takt_divergence found = divergence_of(changed(relay, "a:go", ""));
    EXPECT_EQ(found.turn, 2);
    EXPECT_TRUE(found.has_expected_effect && !found.has_actual_effect);
    EXPECT_THAT(found.expected_effect, sends_one_to_c);
}

TEST(Divergence, NamesAnExtraSend) {
    takt_divergence found = divergence_of(changed(relay, "a:go", "tell c one; tell c one"));
    EXPECT_EQ(found.turn, 2);
    EXPECT_TRUE(!found.has_expected_effect && found.has_actual_effect);
    EXPECT_THAT(found.actual_effect, sends_one_to_c);
}

TEST(Divergence, NamesATurnThatEndsInAnotherWay) {
    takt_divergence found = divergence_of(changed(relay, "a:go", "tell c one; sleep 5"));
    EXPECT_EQ(found.kind, TAKT_DIVERGED_ENDING);
    EXPECT_EQ(found.turn, 2);
    EXPECT_EQ(found.expected.ending, TAKT_ENDING_DONE);
    EXPECT_EQ(found.actual.ending, TAKT_ENDING_BLOCKED);
}

TEST(Divergence, NamesATurnThatBeginsWithAnotherMessage) {
    Steps recorded = World(relay).steps;
    recorded.back().name = name_of("two");
    takt_divergence found = divergence_of(relay, recorded);
    EXPECT_EQ(found.kind, TAKT_DIVERGED_START);
    EXPECT_EQ(found.turn, 3);
    EXPECT_EQ(found.actual.name, name_of("one"));
}

TEST(Divergence, NamesAThreadThatNobodyWoke) {
    Program program = {{"main", "task a; await latch"}, {"a", "open latch"}};
    takt_divergence found = divergence_of(changed(program, "a", ""), World(program).steps);
    EXPECT_EQ(found.kind, TAKT_DIVERGED_UNAVAILABLE);
    EXPECT_EQ(found.turn, 3);
    EXPECT_EQ(found.expected.owner, id_of("main"));
}

TEST(Divergence, NamesAnExitWithStepsLeft) {
    Program program = {{"main", "exit"}};
    Steps recorded = World(program).steps;
    recorded.push_back(World(relay).steps.back());
    takt_divergence found = divergence_of(program, recorded);
    EXPECT_EQ(found.kind, TAKT_DIVERGED_EXIT);
    EXPECT_EQ(found.turn, 2);
}

TEST(Divergence, LeavesTheWrongTurnUnwritten) {
    Lines expected = describe(World(relay).steps);
    expected.resize(2);
    World replay(changed(relay, "a:go", "tell d one"), following(World(relay).steps));
    EXPECT_EQ(describe(replay.steps), expected);
}

} // namespace
} // namespace takt::test
