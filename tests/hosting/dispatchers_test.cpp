/* A correct program has no failing schedule, whatever executor its dispatcher has. */
#include <regex>

#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

using testing::HasSubstr;

const Args users = {"actor", "router", "island", "future"};

Args matrix(const std::string &dispatcher, const std::string &user,
            const std::string &library = "pekko-1.1", int jdk = 17) {
    std::string classes = program(library == "akka" ? "matrix-akka" : "matrix-pekko");
    return {"--",
            java(jdk),
            "-XX:TieredStopAtLevel=1",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "-cp",
            class_path({classes, jars(library)}),
            "hosting.Matrix",
            dispatcher,
            user};
}

class Dispatchers : public CommandFixture, public testing::WithParamInterface<std::string> {
  protected:
    void expect_only_the_right_sum(const Args &command, int runs) {
        launch.deadline = std::chrono::seconds(900);
        Result result = takt(Args{"explore", "--outcomes", "--jobs=1", "--format=json",
                                  "--runs=" + std::to_string(runs)} +
                             command);
        ASSERT_EQ(result.status, 0) << result;
        Json search = Json::parse(result.out);
        EXPECT_EQ(search["runs"].integer(), runs);
        EXPECT_EQ(search["cut_short"].integer(), 0);
        EXPECT_EQ(search["uncontrolled"].dump(), "[]");
        EXPECT_TRUE(search["warm"].boolean());
        ASSERT_FALSE(search["outcomes"].items().empty());
        /* An affinity pool may then log that it has interrupted a worker. */
        for (const Json &outcome : search["outcomes"].items())
            EXPECT_THAT(outcome["stdout"].text(),
                        testing::MatchesRegex("sum 21\n(.ERROR.*affinity.*Interrupted.*)?"));
    }
};

TEST_P(Dispatchers, NoSeedFailsACorrectProgram) {
    if (tier() != Tier::full)
        return expect_only_the_right_sum(matrix(GetParam(), "all"), 40);
    for (const std::string library : {"pekko-1.1", "akka"})
        for (const std::string &user : users)
            expect_only_the_right_sum(matrix(GetParam(), user, library), 500);
}

INSTANTIATE_TEST_SUITE_P(Executors, Dispatchers,
                         testing::Values("fork-join", "thread-pool", "blocking", "pinned",
                                         "affinity", "calling-thread", "cached", "scheduled",
                                         "work-stealing"),
                         [](const auto &dispatcher) {
                             return std::regex_replace(dispatcher.param, std::regex("-"), "_");
                         });

using VirtualDispatchers = Dispatchers;

TEST_P(VirtualDispatchers, NoSeedFailsACorrectProgram) {
    expect_only_the_right_sum(matrix(GetParam(), "all", "pekko-1.7", 25), by_tier(20, 40, 500));
}

INSTANTIATE_TEST_SUITE_P(Executors, VirtualDispatchers, testing::Values("virtual", "virtualized"),
                         [](const auto &dispatcher) { return dispatcher.param; });

} // namespace
} // namespace takt::test
