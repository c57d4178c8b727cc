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

using VirtualThreads = CommandFixture;

TEST_F(VirtualThreads, PekkosDispatchersRunFromASeedWithNoStall) {
    for (const std::string dispatcher : {"virtual", "virtualized"}) {
        Result result = takt(Args{"record", "--seed=1", "--no-profile"} +
                             matrix(dispatcher, "all", "pekko-1.7", 25));
        EXPECT_EQ(result.status, 0) << result;
        EXPECT_EQ(result.out, "sum 21\n");
        std::string causes = info("run.takt")["uncontrolled"].dump();
        EXPECT_THAT(causes, HasSubstr("virtual-thread"));
        EXPECT_THAT(causes, testing::Not(HasSubstr("\"stall\"")));
    }
}

/* In real time the program would outlast the deadline of its process. */
TEST_F(VirtualThreads, MonitorsNeitherStallASeedNorTakeItOffVirtualTime) {
    for (int jdk : {21, 25}) {
        for (const std::string seed : {"1", "2", "3", "4"}) {
            Args command = {"--", java(jdk), "-cp", program("unmounting"), "hosting.Unmounting"};
            Result result = takt(Args{"record", "--seed", seed, "--no-profile"} + command);
            EXPECT_EQ(result.out, "6 passed\n") << result;
            EXPECT_THAT(result.err, testing::Not(HasSubstr("stall")));
        }
    }
}

} // namespace
} // namespace takt::test
