/* A search learns from its runs. */
#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Learning : public CommandFixture {
  protected:
    static Args scene(const std::string &name) {
        return {"--", java(17), "-cp", program("needles"), "needles.Needles", name};
    }

    Json explore(const Args &flags, const std::string &name) {
        return Json::parse(takt(Args{"explore", "--format=json"} + flags + scene(name)).out);
    }
};

TEST_F(Learning, ARaceAmongPrivateWorkBecomesAFailureThatOnlyItsTraceNames) {
    EXPECT_EQ(explore({"--unguided", "--runs=100"}, "spend")["finding"].dump(), "null");
    Json search = explore({"--runs=100"}, "spend");
    ASSERT_TRUE(search["finding"]["confirmed"].boolean());
    EXPECT_EQ(search["finding"]["seed"].dump(), "null");
    EXPECT_THAT(search["finding"]["race"].dump(), HasSubstr("Needles.spend(Needles.java:"));

    Result replayed = takt(Args{"replay", "fail.takt"} + scene("spend"));
    EXPECT_EQ(replayed.status, 1);
    EXPECT_THAT(replayed.err, HasSubstr("with no divergence, control full"));
    Json shrunk =
        Json::parse(takt(Args{"shrink", "fail.takt", "--format=json"} + scene("spend")).out);
    for (size_t i : {0, 1}) {
        for (const char *member : {"event", "site"})
            EXPECT_EQ(shrunk["finding"]["race"].items().at(i)[member].dump(),
                      search["finding"]["race"].items().at(i)[member].dump());
    }
    Result told = takt(Args{"explore"} + scene("spend"));
    EXPECT_THAT(told.out, ContainsRegex("^Run [0-9]+ \\(guided, switch fields\\) fails"));
    EXPECT_THAT(told.err, Not(HasSubstr("--seed")));
}

TEST_F(Learning, VariationsReachADeepBugStepByStepWhateverTheJobs) {
    Json alone = explore({"--jobs=1", "-o", "alone.takt"}, "stages")["finding"];
    ASSERT_TRUE(alone["confirmed"].boolean());
    Json together = explore({"--jobs=3", "-o", "together.takt"}, "stages")["finding"];
    for (const char *member : {"run", "seed", "turn", "race"})
        EXPECT_EQ(together[member].dump(), alone[member].dump()) << member;
}

TEST_F(Learning, TheOddOneOutIsNotDrownedByACrowdAtTheSameLine) {
    EXPECT_TRUE(explore({"--runs=200"}, "audit")["finding"]["confirmed"].boolean());
}

TEST_F(Learning, ALineOfALibraryComesWithTheProgramsCallOfIt) {
    EXPECT_THAT(explore({}, "library")["finding"]["race"].dump(),
                ContainsRegex("Meter.mark\\(Meter.java:[0-9]+\\) under needles.Needles.measure"));
}

TEST_F(Learning, ARaceAloneIsListedAndIsNoFinding) {
    Result told = takt(Args{"explore", "--runs=20"} + scene("harmless"));
    EXPECT_EQ(told.status, 0) << told;
    EXPECT_THAT(told.out,
                ContainsRegex("needles.Needles.hits\n    written at needles.Needles.count"));
    EXPECT_EQ(explore({"--runs=20"}, "guarded")["races"].dump(), "[]");

    Json asked = explore({"--runs=20", "--races", "--switch=turns"}, "harmless");
    EXPECT_EQ(asked["finding"].dump(), "null");
    EXPECT_TRUE(asked["warm"].boolean());
    ASSERT_FALSE(asked["races"].items().empty());
    EXPECT_EQ(asked["races"].items()[0]["field"].text(), "needles.Needles.hits");
    EXPECT_EQ(asked["races"].items()[0]["accesses"].items().size(), 2);
}

} // namespace
} // namespace takt::test
