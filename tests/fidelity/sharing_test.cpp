/* A recording orders what threads share, and only that. */
#include "tests/fidelity/replayed.h"

namespace takt::test {
namespace {

class Sharing : public ReplayFixture, public testing::WithParamInterface<int> {
  protected:
    std::string replayed(const std::string &name, const Args &flags = {}) {
        Args command = Args{java(GetParam())} + flags +
                       Args{"-cp", class_path({program("sharers"), jars("pekko-1.1")}),
                            "fidelity.Sharers", name};
        std::string printed;
        for (int i = 0; i < by_tier(1, 1, 20) && !HasFailure(); i++)
            printed = recorded_and_replayed(command);
        return printed;
    }

    /* Each change of hands is a turn. Two objects in 16,384 share a stripe by chance. */
    int64_t fewest_turns(const std::string &name) {
        int64_t fewest = INT64_MAX;
        for (int i = 0; i < 2; i++) {
            replayed(name);
            fewest = std::min(fewest, info("run.takt")["turns"].integer());
        }
        return fewest;
    }
};

TEST_P(Sharing, ThreadsOnUnrelatedObjectsDoNotTakeTurns) {
    EXPECT_LT(fewest_turns("unrelated"), 60);
}

TEST_P(Sharing, NorDoThreadsThatOnlyReadAMapAndAddToCounters) {
    EXPECT_LT(fewest_turns("onlyRead"), 60);
}

TEST_P(Sharing, AWriteIsOrderedAfterLongRunsOfReads) {
    replayed("seldomWritten");
}

TEST_P(Sharing, AnObjectKeepsItsOrderAsEachCollectorMovesIt) {
    Args collectors = {"-XX:+UseSerialGC", "-XX:+UseG1GC"};
    if (GetParam() >= 17)
        collectors.push_back("-XX:+UseZGC");
    for (const std::string &collector : collectors)
        replayed("moving", {collector, "-Xmx32m"});
}

TEST_P(Sharing, TheJdksOwnMonitorsAndVolatileFieldsAreOrdered) {
    replayed("inTheJdk");
}

TEST_P(Sharing, ShortTurnsKeepTheirOrderTheirHashesAndTheirNumber) {
    replayed("shortTurns");
    EXPECT_GT(info("run.takt")["turns"].integer(), 20 * 2000);
}

INSTANTIATE_TEST_SUITE_P(Jdks, Sharing,
                         testing::ValuesIn(by_tier<std::vector<int>>({25}, {8, 25},
                                                                     {8, 11, 17, 21, 25})),
                         testing::PrintToStringParamName());

} // namespace
} // namespace takt::test
