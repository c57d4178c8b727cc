/* What `races` finds, and what it leaves alone. */
#include <gmock/gmock.h>
#include <set>

#include "tests/live/client.h"
#include "tests/support/files.h"
#include "tests/support/json.h"
#include "tests/support/setup.h"

namespace takt::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/* Without Logback, which has a race of its own. */
std::string classes() {
    std::vector<std::string> parts = {program("live-races")};
    for (const std::string &jar : split(jars("pekko-1.1"), ':'))
        if (contains(jar, "/pekko-actor_") || contains(jar, "/scala-") || contains(jar, "/config-"))
            parts.push_back(jar);
    return class_path(parts);
}

Result run_races(const std::string &options, const Args &main, int jdk = 17) {
    return run(Args{java(jdk), "-XX:TieredStopAtLevel=1", agent_flag(options), "-cp", classes()} +
               main);
}

std::vector<Json> races_in(const std::string &trace) {
    return Json::parse(output_of({takt_command(), "info", trace, "--format", "json"}))["races"]
        .items();
}

void expect_planted_races(const std::string &trace) {
    std::set<std::string> fields;
    for (const Json &race : races_in(trace)) {
        fields.insert(race["field"].text());
        std::vector<Json> accesses = race["accesses"].items();
        ASSERT_EQ(accesses.size(), 2U);
        EXPECT_LT(accesses[0]["turn"].integer(), accesses[1]["turn"].integer());
        int writes = accesses[0]["write"].boolean() + accesses[1]["write"].boolean();
        EXPECT_GE(writes, 1);
        EXPECT_TRUE(race["field"].text() != "java.util.HashMap" || writes == 1);
        for (const Json &access : accesses)
            EXPECT_THAT(access["stack"].items().at(0).text(), HasSubstr("(Planted.java:"));
    }
    EXPECT_THAT(fields,
                UnorderedElementsAre("races.Planted$Base.inherited", "races.Planted.moved",
                                     "double[]", "java.util.HashMap", "java.util.ArrayList",
                                     "races.Planted.underTwoLocks", "races.Planted.afterUnlock",
                                     "races.Planted.besideVolatile", "races.Planted.inPool",
                                     "races.Planted.escaped"));
}

std::vector<std::pair<takt_id, uint64_t>> costs_in(const std::string &trace) {
    std::vector<std::pair<takt_id, uint64_t>> costs;
    for (const Step &step : read_trace(trace).steps)
        costs.emplace_back(step.owner, step.cost);
    return costs;
}

TEST(Races, EachPlantedOneIsListedUnderASeed) {
    TempFolder folder;
    for (int jdk : {8, 25}) {
        Result result = run_races("seed=1,races,out=" + folder / "a.takt", {"races.Planted"}, jdk);
        ASSERT_EQ(result.status, 0) << result;
        expect_planted_races(folder / "a.takt");
    }
}

TEST(Races, EachPlantedOneIsListedInTheReplayOfARecording) {
    TempFolder folder;
    ASSERT_EQ(run_races("record,out=" + folder / "a.takt", {"races.Planted"}).status, 0);
    Result result = run_races("replay=" + folder / "a.takt" + ",races,out=" + folder / "b.takt",
                              {"races.Planted"});
    ASSERT_EQ(result.status, 0) << result;
    expect_planted_races(folder / "b.takt");
}

TEST(Races, CorrectProgramsHaveNoneAndKeepTheirScheduleAndCounts) {
    TempFolder folder;
    for (std::string name : {"profile", "races"}) {
        Result result =
            run_races("seed=2,scope=all," + name + ",out=" + folder / name, {"races.Correct"});
        ASSERT_EQ(result.status, 0) << result;
        EXPECT_THAT(result.out, HasSubstr("done\n"));
    }
    EXPECT_THAT(read_trace(folder / "races").failures, IsEmpty());
    EXPECT_EQ(costs_in(folder / "races"), costs_in(folder / "profile"));
}

TEST(Races, CorrectProgramsHaveNoneInTheReplayOfARecording) {
    TempFolder folder;
    ASSERT_EQ(run_races("record,out=" + folder / "a.takt", {"races.Correct"}).status, 0);
    Result result = run_races("replay=" + folder / "a.takt" + ",races,out=" + folder / "b.takt",
                              {"races.Correct"});
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_THAT(races_in(folder / "b.takt"), IsEmpty()) << result;
}

TEST(Races, CorrectProgramsHaveNoneWithForksAndFineSwitches) {
    TempFolder folder;
    Result result = run_races("seed=3,switch=fields,races,out=" + folder / "a.takt",
                              {"races.Correct", "fork"}, 11);
    ASSERT_EQ(result.status, 0) << result;
    EXPECT_THAT(read_trace(folder / "a.takt").failures, IsEmpty());
}

} // namespace
} // namespace takt::test
