/* A schedule owns an input by whatever road the program reads it. */
#include <gmock/gmock.h>

#include "tests/agent/profiled.h"

namespace takt::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::StartsWith;

class Roads : public testing::TestWithParam<int> {
  protected:
    static Profiled run(const std::string &options, const Args &arguments, const Args &flags = {}) {
        return {options, flags + subject("Roads", arguments), GetParam()};
    }

    /* Returns what both printed. */
    static std::string expect_repeated_by_a_seed(const Args &arguments) {
        Profiled first = run("seed=1", arguments, {"-Xbatch"});
        Profiled second =
            run("seed=1", arguments, {"-XX:TieredStopAtLevel=1", "-Xbatch", "-XX:+UseSerialGC"});
        EXPECT_EQ(first.result.out, second.result.out);
        EXPECT_THAT(first.causes(), IsEmpty());
        return first.result.out;
    }

    static void expect_repeated_by_a_replay(const Args &arguments) {
        Profiled recorded = run("record", arguments);
        Profiled replayed = run("replay=" + recorded.trace(), arguments);
        EXPECT_EQ(recorded.result.out, replayed.result.out);
        EXPECT_THAT(replayed.causes(), IsEmpty());
    }

    int64_t seconds_on_disk(const std::string &name) const {
        return std::stoll(output_of({"stat", "-c", "%Y", folder / name}));
    }

    TempFolder folder;
};

TEST_P(Roads, ClocksAreTheSameInCompiledCodeByReflectionHandleReferenceAndJni) {
    const Args clocks = {"clocks", build_path("tests/agent/libcallback.so")};
    EXPECT_THAT(expect_repeated_by_a_seed(clocks), StartsWith("17356896"));
    expect_repeated_by_a_replay(clocks);
}

TEST_P(Roads, TheJvmsOwnTimesAreOnTheRunsClock) {
    EXPECT_THAT(expect_repeated_by_a_seed({"times"}),
                StartsWith("on the clock: true\nprocessors: 8\n"));
    expect_repeated_by_a_replay({"times"});
}

TEST_P(Roads, OtherMeasurementsAreNamedFromASeedAndStoredInParallel) {
    const Args roads = {"reference", "reflection", "usage", "process", "count"};
    for (const std::string &road : roads)
        EXPECT_THAT(run("seed=1", {"measure", road}).causes(), ElementsAre("measurement")) << road;
    expect_repeated_by_a_replay(Args{"measure"} + roads);
}

TEST_P(Roads, AFileHasTheVirtualTimeAtWhichItWasWritten) {
    EXPECT_THAT(expect_repeated_by_a_seed({"files", folder.path()}),
                MatchesRegex("3 3\n2 2\n1 1\n9 9\n2025-01-01T00:00:01[.0-9]*Z 0\n"));
}

TEST_P(Roads, AnOlderFileKeepsItsAgeAndIsNamed) {
    std::string path = folder / "lease";
    write_file(path, "");
    output_of({"touch", "-d", "10000 seconds ago", path});
    Profiled seeded = run("seed=1", {"age", path});
    EXPECT_THAT(seeded.result.out, MatchesRegex("10[0-9]{3} 10[0-9]{3}\n"));
    EXPECT_THAT(seeded.causes(), ElementsAre("file-time"));

    Profiled recorded = run("record", {"age", path});
    write_file(path, "renewed");
    EXPECT_EQ(run("replay=" + recorded.trace(), {"age", path}).result.out, recorded.result.out);
}

TEST_P(Roads, ATimeThatIsSetIsRealOnTheDiskAndReadsBackAsItWasGiven) {
    int64_t before = time(nullptr);
    EXPECT_EQ(expect_repeated_by_a_seed({"stamps", folder.path()}),
              "0 0 0 0 0 0\n0 0 0 0 0 0\n0\n");
    for (std::string road : {"0", "1", "2", "3", "4"}) {
        EXPECT_GE(seconds_on_disk("recent" + road), before - 501) << road;
        EXPECT_LE(seconds_on_disk("recent" + road), time(nullptr) - 499) << road;
        EXPECT_EQ(seconds_on_disk("date" + road), 1600000000) << road;
    }
    EXPECT_EQ(seconds_on_disk("copy"), seconds_on_disk("written"));
}

TEST_P(Roads, AnOlderFilesTimeIsPassedOnUnchanged) {
    for (const char *date : {"100 days ago", "2024-12-30"}) {
        output_of({"touch", "-d", date, folder / "old"});
        EXPECT_EQ(run("seed=1", {"inherit", folder / "old"}).result.out, "0 0 0 0 0 0\n0\n");
        for (std::string road : {"0", "1", "2", "3", "4", "5"})
            EXPECT_EQ(seconds_on_disk("heir" + road), seconds_on_disk("old")) << date << road;
    }
}

INSTANTIATE_TEST_SUITE_P(Jdks, Roads, testing::ValuesIn(tested_jdks()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace takt::test
