/* The ids of threads repeat from run to run, and never within a JVM. */
#include <regex>

#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

using testing::HasSubstr;

class ThreadIds : public CommandFixture {
  protected:
    static Args jvm(int jdk, const Args &words) {
        return Args{"--", java(jdk), "-cp", class_path({program("numbered"), jars("testing")})} +
               words;
    }

    static Args suites(const Args &names) {
        Args command = jvm(25, {"org.junit.runner.JUnitCore"});
        for (const std::string &name : names)
            command.push_back("hosting.Numbered$" + name);
        return command;
    }

    static Args ids_in(const Result &result) {
        Args ids;
        for (const std::string &line : lines_of(result.out))
            if (line.rfind("id ", 0) == 0)
                ids.push_back(line);
        return ids;
    }
};

TEST_F(ThreadIds, AThreadOfAnEarlierSuiteStillExcludesThoseOfALaterOne) {
    Result result = takt(Args{"record", "-o", "all/"} + suites({"StartsThePool", "SharesALock"}));
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_THAT(result.err, testing::Not(HasSubstr("the recording ends here")));
}

TEST_F(ThreadIds, SuitesShareNoneEvenIfOneRunsTwiceAndEachReplaysWithItsOwn) {
    Args ids = ids_in(takt(Args{"record", "--seed=1", "--no-profile", "-o", "all/"} +
                           suites({"First", "Second", "Second"})));
    ASSERT_EQ(std::set<std::string>(ids.begin(), ids.end()).size(), 3U);
    Result alone = takt(Args{"replay", "all/hosting.Numbered$Second.2.takt"} + suites({"Second"}));
    EXPECT_THAT(alone.err, HasSubstr("with no divergence, control full"));
    EXPECT_EQ(ids_in(alone), Args{ids[2]});
    EXPECT_EQ(ids_in(takt(Args{"record", "--seed=1", "-o", "one/"} + suites({"Second"}))),
              Args{ids[1]});
}

TEST_F(ThreadIds, TheyAreTheSameOnAnyNumberOfCores) {
    for (int jdk : {8, 17})
        for (const std::string cores : {"1", "16"})
            EXPECT_EQ(takt(Args{"record", "--seed=1"} +
                           jvm(jdk, {"-XX:ActiveProcessorCount=" + cores, "hosting.Numbered"}))
                          .out,
                      "1 1000\n");
}

TEST_F(ThreadIds, EachRunOfAWarmJvmIsShownThoseOfAFreshOne) {
    for (int jdk : {8, 25}) {
        Json search = Json::parse(
            takt(Args{"explore", "--outcomes", "--runs=9", "--jobs=1", "--format=json"} +
                 jvm(jdk, {"hosting.Numbered"}))
                .out);
        EXPECT_TRUE(search["warm"].boolean());
        ASSERT_EQ(search["outcomes"].items().size(), 1U);
        EXPECT_EQ(search["outcomes"].items()[0]["stdout"].text(),
                  jdk == 8 ? "1 1000\n" : "3 1000\n");
    }
}

} // namespace
} // namespace takt::test
