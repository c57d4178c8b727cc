/* A seed switches threads inside a turn. */
#include <set>

#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using Outcomes = std::set<std::string>;

class Switching : public CommandFixture {
  protected:
    static Args scene(const Args &words, int jdk = 17) {
        return Args{"--", java(jdk), "-cp", program("interleaved"), "interleaved.Interleaved"} +
               words;
    }

    static Args insiders(const std::string &name, int jdk) {
        return {"--", java(jdk), "-cp", program("interleaved"), "interleaved.Insiders", name};
    }

    Json explore(const Args &words) {
        return Json::parse(takt(Args{"explore", "--format=json", "--jobs=1"} + words).out);
    }

    static Outcomes outcomes_of(const Json &search) {
        Outcomes outcomes;
        for (const Json &outcome : search["outcomes"].items())
            outcomes.insert(lines_of(outcome["stdout"].text()).at(0));
        return outcomes;
    }
};

TEST_F(Switching, EveryStrategyGivesOnlyPossibleOutcomesAndExhaustiveGivesAll) {
    const std::map<std::string, Outcomes> possible = {
        {"volatile", {"1", "2"}}, {"atomic", {"1", "2"}},       {"map", {"1", "2"}},
        {"method", {"1", "2"}},   {"static", {"1", "2"}},       {"lock", {"1", "2"}},
        {"reentrant", {"2"}},     {"flags", {"01", "10", "11"}}};
    for (const auto &[name, outcomes] : possible) {
        Json search =
            explore(Args{"--outcomes", "--strategy=exhaustive", "--runs=20000"} + scene({name}));
        EXPECT_TRUE(search["complete"].boolean()) << name;
        EXPECT_EQ(outcomes_of(search), outcomes) << name;
        EXPECT_EQ(outcomes_of(explore(Args{"--outcomes", "--runs=150"} + scene({name}))), outcomes)
            << name;
    }
}

TEST_F(Switching, ExhaustiveGivesWhatAModelOfRandomScriptsDoes) {
    for (int seed = 2; seed <= by_tier(4, 7, 200); seed++) {
        const Args program_words = {java(seed % 2 ? 25 : 8), "-cp",
                                    program("scripted"),     "scripted.Scripted",
                                    std::to_string(seed),    seed % 6 ? "2" : "3",
                                    seed % 6 ? "3" : "2"};
        Json search = explore(Args{"--outcomes", "--strategy=exhaustive", "--runs=100000", "--"} +
                              program_words);
        std::vector<std::string> listed = lines_of(run(program_words + Args{"list"}).out);
        EXPECT_TRUE(search["complete"].boolean()) << seed;
        EXPECT_EQ(outcomes_of(search), Outcomes(listed.begin(), listed.end())) << seed;
    }
}

TEST_F(Switching, ExhaustiveSeesWhatTheJvmSharesUnasked) {
    const std::map<std::string, Outcomes> possible = {{"clone", {"00\n", "10\n", "11\n"}},
                                                      {"interrupt", {"0\n", "1\n", "10\n", "11\n"}},
                                                      {"daemon", {"m\n", "m\nd", "dm\n"}}};
    for (const auto &[name, outcomes] : possible) {
        Json search = explore(Args{"--outcomes", "--strategy=exhaustive"} + scene({name}));
        Outcomes whole;
        for (const Json &outcome : search["outcomes"].items())
            whole.insert(outcome["stdout"].text());
        EXPECT_TRUE(search["complete"].boolean()) << name;
        EXPECT_EQ(whole, outcomes) << name;
    }
}

TEST_F(Switching, ExhaustiveDoesNotReorderStepsOnObjectsOfTheirOwn) {
    Json search = explore(Args{"--strategy=exhaustive"} + scene({"apart"}));
    EXPECT_TRUE(search["complete"].boolean());
    EXPECT_LT(search["runs"].integer(), 10);
}

TEST_F(Switching, ALevelReachesItsOwnPointsAndSaysWhichItLeftOut) {
    Result turns = takt(Args{"explore", "--switch=turns", "--runs=100"} + scene({"atomic", "1"}));
    EXPECT_EQ(turns.status, 0) << turns;
    EXPECT_THAT(turns.out, HasSubstr("only between turns"));
    for (const std::string name : {"field", "element"}) {
        Json sync = explore(Args{"--switch=sync", "--runs=100"} + scene({name, "1"}));
        EXPECT_EQ(sync["finding"].dump(), "null");
        EXPECT_EQ(sync["switches"].dump(), R"(["turns","sync"])");
        EXPECT_EQ(explore(scene({name, "1"}))["finding"]["switch"].text(), "fields");
    }
}

TEST_F(Switching, AFindingRepeatsFromItsSeedShrinksAndShowsItsLine) {
    for (int jdk : {8, 25}) {
        Args command = scene({"method", "1"}, jdk);
        Json finding = explore(Args{"--switch=sync", "--unguided"} + command)["finding"];
        ASSERT_TRUE(finding["confirmed"].boolean());
        EXPECT_THAT(finding["race"].dump(), ContainsRegex("Account\\.set\\(Interleaved\\.java:"));
        Args flags = {"--seed", finding["seed"].dump(), "--switch", finding["switch"].text()};
        EXPECT_EQ(takt(Args{"record"} + flags + command).status, 1);

        Result shrunk = takt(Args{"shrink", "fail.takt"} + command);
        EXPECT_THAT(shrunk.out, HasSubstr("from first-come order to 1,"));
        Result replayed = takt(Args{"replay", "shrunk.takt"} + command);
        EXPECT_THAT(replayed.err, HasSubstr("with no divergence, control full"));
        EXPECT_EQ(replayed.out, "1\n");
        EXPECT_THAT(
            takt(Args{"debug", "shrunk.takt", "-ex", "continue", "-ex", "history"} + command).out,
            ContainsRegex("pauses at .*Account\\.set\\(Interleaved\\.java:"));
    }
}

TEST_F(Switching, ACallOfTheJdkIsSplitAtItsFieldsAndMonitors) {
    const std::map<std::string, std::string> failures = {
        {"list", "exception"}, {"set", "exception"}, {"format", "exception"},
        {"lists", "hang"},     {"tables", "hang"},   {"buffers", "hang"}};
    for (int jdk : {8, 25}) {
        for (const auto &[name, kind] : failures) {
            Json finding = explore(insiders(name, jdk))["finding"];
            ASSERT_NE(finding.dump(), "null") << name << jdk;
            EXPECT_EQ(finding["kind"].text(), kind) << name << jdk;
            EXPECT_TRUE(finding["confirmed"].boolean()) << name << jdk;
        }
    }
    Json all = explore(Args{"--strategy=exhaustive"} + insiders("tables", 17));
    EXPECT_EQ(all["finding"]["kind"].text(), "hang");
    Json guarded = explore(Args{"--switch=fields", "--runs=100"} + insiders("guarded", 17));
    EXPECT_EQ(guarded["finding"].dump(), "null");
}

TEST_F(Switching, ACollectionOfScalasIsSplitToo) {
    Json search = explore({"--", java(17), "-cp", class_path({program("bugs"), jars("pekko-1.1")}),
                           "bugs.SharedBuffer"});
    EXPECT_TRUE(search["finding"]["confirmed"].boolean());
}

/* A warm JVM has filled its caches, and a fresh one has not. */
TEST_F(Switching, WhatTheJdkDoesWithItsOwnCollectionsIsNoPoint) {
    std::set<std::string> lengths;
    for (const std::string seed : {"1", "2", "3", "4"}) {
        auto turns = [&](const std::string &name) {
            takt(Args{"record", "--switch=fields", "--seed", seed} + insiders(name, 17));
            return Json::parse(takt({"info", "--format=json", "run.takt"}).out)["turns"].dump();
        };
        std::string length = turns("empty caches");
        EXPECT_EQ(turns("full caches"), length) << seed;
        lengths.insert(length);
    }
    EXPECT_GT(lengths.size(), 1U);
}

TEST_F(Switching, ACrowdCanBeKeptAtOneLine) {
    EXPECT_TRUE(explore(scene({"crowd", "1"}))["finding"]["confirmed"].boolean());
}

TEST_F(Switching, ASpinOnAVolatileFieldGivesWay) {
    Result recorded = takt(Args{"record", "--seed=1", "--switch=sync"} + scene({"spin"}));
    EXPECT_THAT(recorded.err, HasSubstr("control full"));
    EXPECT_THAT(takt(Args{"replay", "run.takt"} + scene({"spin"})).err,
                HasSubstr("with no divergence, control full"));
    Json search = explore(Args{"--stall=1s", "--runs=40"} + scene({"spin"}));
    EXPECT_EQ(search["finding"].dump() + search["uncontrolled"].dump(), "null[]");
}

TEST_F(Switching, ALoopOverAMonitorLetsItsWaiterIn) {
    for (const std::string name : {"getter", "block"}) {
        Json search = explore(Args{"--runs=150"} + scene({name}));
        EXPECT_EQ(search["finding"].dump() + search["uncontrolled"].dump(), "null[]") << name;
    }
    for (const std::string seed : {"1", "2", "3"}) {
        takt(Args{"record", "--seed", seed} + scene({"getter"}));
        EXPECT_THAT(takt(Args{"replay", "run.takt"} + scene({"getter"})).err,
                    HasSubstr("with no divergence, control full"));
    }
}

TEST_F(Switching, ActorsRunAndReplayWithPointsInsideTheirLibrary) {
    for (const std::string name : {"actors.Typed", "actors.Streaming"}) {
        Args command = {"--", java(17), "-cp",
                        class_path({program("actors-pekko"), jars("pekko-1.1")}), name};
        /* This replays the costliest run of a warm JVM in a fresh one. */
        Json search = explore(Args{"--switch=fields", "--maximize=mailbox", "--expect=*",
                                   "--seed=20", "--runs=" + std::to_string(by_tier(12, 40, 2000))} +
                              command);
        EXPECT_EQ(search["finding"].dump(), "null") << name;
        EXPECT_TRUE(search["warm"].boolean()) << name;
    }
}

} // namespace
} // namespace takt::test
