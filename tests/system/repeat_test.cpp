/* One seed gives one output, one turn order and one profile, however the JVM runs. */
#include <set>

#include "tests/system/lab.h"

namespace takt::test {
namespace {

struct Conditions {
    Args jvm_flags;
    int busy_loops = 0;
};

const std::vector<Conditions> all_conditions = {
    {{"-XX:+UseSerialGC"}},
    {{"-XX:TieredStopAtLevel=4", "-XX:ActiveProcessorCount=8", "-XX:+UseParallelGC"}},
    {{"-Xint"}},
    {{"-XX:TieredStopAtLevel=4", "-XX:ActiveProcessorCount=1"}},
    {{}, 2},
};

class Repeat : public SubjectLab {
  protected:
    void record_original(int seed) {
        seed_ = seed;
        original_ = record(GetParam(), seed, dense_samples);
        ASSERT_TRUE(fully_controlled(original_));
        expected.emplace(original_);
        ASSERT_FALSE(expected->output.empty());
        ASSERT_FALSE(expected->turn_order.empty());
        ASSERT_FALSE(expected->profile.empty());
    }

    void expect_same_again(bool by_replay, const Conditions &conditions) {
        BusyLoops load(conditions.busy_loops);
        Subject subject = GetParam().with_flags(conditions.jvm_flags);
        TracedRun again =
            by_replay ? replay(original_, subject) : record(subject, seed_, dense_samples);
        ASSERT_TRUE(fully_controlled(again));
        EXPECT_TRUE(Observation(again).same_as(*expected)) << again.command;
    }

    std::optional<Observation> expected;

  private:
    TracedRun original_;
    int seed_ = 0;
};

TEST_P(Repeat, OneSeedAndItsReplaysAgreeAndAnotherSeedDiffers) {
    ASSERT_NO_FATAL_FAILURE(record_original(7));

    /* Seeded runs and replays alternate, and the number of conditions is odd: over ten runs each
     * meets both. Programs start on different feet, so that together a few runs cover all too. */
    size_t foot = GetParam().main_class.size();
    for (size_t i = foot; i < foot + by_tier<size_t>(1, 2, 40) && !HasFailure(); i++)
        expect_same_again(tier() == Tier::quick || i % 2 == 0,
                          all_conditions[tier() == Tier::quick ? 0 : i % all_conditions.size()]);

    std::set<Args> orders = {expected->turn_order};
    int other_seeds = by_tier(0, 1, 4);
    for (int seed = 1; seed <= other_seeds; seed++) {
        TracedRun other = record(GetParam(), seed, {"--no-profile"});
        ASSERT_TRUE(fully_controlled(other));
        orders.insert(other.turn_order());
    }
    EXPECT_EQ(orders.size(), 1 + other_seeds);
}

INSTANTIATE_TEST_SUITE_P(Programs, Repeat,
                         testing::ValuesIn(dealt_over(main_jdks, basic_programs() +
                                                                     by_tier(Args{}, Args{},
                                                                             further_programs()))),
                         subject_name);

class Platforms : public Repeat {};

TEST_P(Platforms, ASeededRunAndItsReplayAgree) {
    ASSERT_NO_FATAL_FAILURE(record_original(11));
    expect_same_again(true, all_conditions.front());
}

std::vector<Subject> platform_matrix() {
    if (tier() == Tier::full)
        return on_every_library(all_jdks, basic_programs() + further_programs());
    return dealt_over(all_jdks, further_programs() + Args{"threads.Monitors", "threads.Pools"});
}

INSTANTIATE_TEST_SUITE_P(Matrix, Platforms, testing::ValuesIn(platform_matrix()), subject_name);

using Settings = Lab;

TEST_F(Settings, TheScheduleDoesNotDependOnHowTheRunIsProfiled) {
    Subject subject{"actors.Timing"};
    TracedRun unprofiled = record(subject, 3, {"--no-profile"});
    ASSERT_TRUE(fully_controlled(unprofiled));
    for (const Args &flags : {Args{}, Args{"--exact"}, Args{"--scope", "app"}}) {
        TracedRun profiled = record(subject, 3, flags);
        ASSERT_TRUE(fully_controlled(profiled));
        EXPECT_EQ(profiled.turn_order(), unprofiled.turn_order()) << profiled.command;
        EXPECT_EQ(profiled.out, unprofiled.out) << profiled.command;
    }
}

TEST_F(Settings, TheAgentFlagAloneRecordsAndReplaysLikeTheCommand) {
    Subject subject{"actors.FanIn", {17, "akka"}};
    auto run_agent = [&](const std::string &options) {
        std::string flag = agent_flag(options + ",profile,out=" + new_trace());
        return finished(run(subject.with_flags({flag}).command()));
    };
    TracedRun seeded = run_agent("seed=5,interval=2k");
    ASSERT_TRUE(fully_controlled(seeded));
    Observation expected(seeded);

    TracedRun replayed = run_agent("replay=" + seeded.trace);
    ASSERT_TRUE(fully_controlled(replayed));
    EXPECT_TRUE(Observation(replayed).same_as(expected));
    EXPECT_TRUE(Observation(record(subject, 5, dense_samples)).same_as(expected));
}

} // namespace
} // namespace takt::test
