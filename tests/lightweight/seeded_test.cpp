/* Virtual threads and fork-join tasks under a seed. */
#include "tests/lightweight/scenes.h"

namespace takt::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Seeded : public Scenes {
  protected:
    Json explore(const Args &words) {
        return Json::parse(takt(Args{"explore", "--format=json", "--jobs=1"} + words).out);
    }

    void expect_only(const std::string &outcome, const Args &command) {
        Json search = explore(
            Args{"--outcomes", "--runs=" + std::to_string(by_tier(40, 100, 3000))} + command);
        EXPECT_EQ(search["uncontrolled"].dump(), "[]");
        EXPECT_TRUE(search["warm"].boolean());
        ASSERT_EQ(search["outcomes"].items().size(), 1U) << search["outcomes"].dump();
        EXPECT_EQ(search["outcomes"].items()[0]["stdout"].text(), outcome);
    }

    void expect_a_seed_to_fix_the_order(const Args &command) {
        std::string first = record_and_replay({"--seed=1", "--switch=sync"}, command);
        EXPECT_EQ(takt(Args{"record", "--seed=1", "--switch=sync"} + command).out, first);
        EXPECT_NE(takt(Args{"record", "--seed=2", "--switch=sync"} + command).out, first);
    }

    /* Returns the finding's text. */
    std::string find_in_warm_jvm(const Args &command) {
        Json search = explore(command);
        EXPECT_TRUE(search["warm"].boolean());
        EXPECT_TRUE(search["finding"]["confirmed"].boolean());
        return search["finding"].dump();
    }

    std::string races_of(const Args &command, const std::string &seed = "1") {
        EXPECT_EQ(takt(Args{"record", "--seed", seed, "--races"} + command).status, 0);
        return info("run.takt")["failures"].dump();
    }
};

using SeededVirtualThreads = Seeded;

TEST_P(SeededVirtualThreads, WaitInEveryWayAndAlwaysGetTheRightAnswer) {
    expect_only(WAITS, scene("Virtual", {"waits"}, {"-esa"}));
    expect_only("2\n", scene("Virtual", {"reentrant"}));
}

TEST_P(SeededVirtualThreads, HaveTheOrderIdsAndHashesOfTheirSeed) {
    expect_a_seed_to_fix_the_order(scene("Virtual", {"order"}));
}

TEST_P(SeededVirtualThreads, LoseAnUpdateInARunThatShrinksAndSteps) {
    Args command = scene("Virtual", {"method", "1"});
    EXPECT_THAT(find_in_warm_jvm(command), ContainsRegex("Virtual\\.set\\(Virtual\\.java:"));
    EXPECT_THAT(takt(Args{"shrink", "fail.takt"} + command).out,
                HasSubstr("from first-come order to 1,"));
    Result stepped =
        takt(Args{"debug", "shrunk.takt", "-ex", "continue", "-ex", "history"} + command);
    EXPECT_THAT(stepped.out, ContainsRegex("thread \"[ab]\".*pauses at .*Virtual\\.set\\("));
}

TEST_P(SeededVirtualThreads, DeadlockInACycleThatIsNamed) {
    EXPECT_THAT(find_in_warm_jvm(scene("Virtual", {"deadlock"})),
                ContainsRegex("cycle is a deadlock.*holds, and took at lightweight.Virtual.nest"));
}

TEST_P(SeededVirtualThreads, RunOutOfCarriersOnlyWhereMonitorsPinThem) {
    Result result = takt(Args{"record", "--seed=1"} + scene("Virtual", {"pinned"}));
    EXPECT_EQ(result.status, GetParam() < 24 ? 121 : 0) << result;
    EXPECT_EQ(result.err.find("\"a\" waits for a carrier") != std::string::npos, GetParam() < 24);
}

TEST_P(SeededVirtualThreads, RaceOnlyWhereNothingOrdersThem) {
    EXPECT_THAT(races_of(scene("Virtual", {"field"})), HasSubstr("Virtual.count"));
    EXPECT_EQ(races_of(scene("Virtual", {"waits"})), "[]");
}

TEST_P(SeededVirtualThreads, ComeInTheirTenThousands) {
    EXPECT_EQ(record_and_replay({"--seed=3", "--switch=sync"},
                                scene("Virtual", {"crowd"}, {"-Dsize=10000"})),
              "10000\n");
}

INSTANTIATE_TEST_SUITE_P(Jdk, SeededVirtualThreads, testing::Values(21, 25),
                         testing::PrintToStringParamName());

using SeededForks = Seeded;

TEST_P(SeededForks, UseAPoolInEveryWayAndAlwaysGetTheRightAnswer) {
    expect_only(WAYS, scene("Forks", {"ways"}));
}

TEST_P(SeededForks, HaveTheOrderOfTheirSeed) {
    expect_a_seed_to_fix_the_order(scene("Forks", {"order"}));
}

TEST_P(SeededForks, LoseAnUpdateInAParallelStream) {
    EXPECT_THAT(find_in_warm_jvm(scene("Forks", {"atomic", "1"})), HasSubstr("commonPool-worker"));
}

TEST_P(SeededForks, RaceWhicheverThreadRunsThem) {
    EXPECT_THAT(races_of(scene("Forks", {"field"})),
                ContainsRegex("Forks.count.*a fork-join task"));
    for (const std::string seed : {"1", "2"})
        EXPECT_EQ(races_of(Args{"--switch=fields"} + scene("Forks", {"ways"}), seed), "[]");
}

INSTANTIATE_TEST_SUITE_P(Jdk, SeededForks, testing::Values(8, 17, 25),
                         testing::PrintToStringParamName());

using SeededSuites = Seeded;

TEST_P(SeededSuites, EachFindsTheJdksPoolsNew) {
    Args command = {"--",
                    java(GetParam()),
                    "-cp",
                    class_path({program("pool-suites"), program("lightweight"), jars("testing")}),
                    "org.junit.runner.JUnitCore",
                    "lightweight.Suites$First",
                    "lightweight.Suites$Second"};
    Result recorded = takt(Args{"record", "--seed=1", "-o", "traces/"} + command);
    EXPECT_THAT(recorded.out, HasSubstr("OK (2 tests)")) << recorded;
    std::string second;
    for (const auto &entry : std::filesystem::directory_iterator(folder.path() + "/traces"))
        second = std::max(second, entry.path().string());
    EXPECT_THAT(takt(Args{"replay", second} + command).err,
                ContainsRegex("Second.* with no divergence, control full"));
}

INSTANTIATE_TEST_SUITE_P(Jdk, SeededSuites, testing::Values(17, 25),
                         testing::PrintToStringParamName());

} // namespace
} // namespace takt::test
