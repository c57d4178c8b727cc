/* However a profiled JVM ends, the trace is whole and has its status; and how it fails to start. */
#include <csignal>
#include <gmock/gmock.h>

#include "tests/agent/profiled.h"

namespace takt::test {
namespace {

using testing::HasSubstr;

void expect_whole(const Profile &profile, int status) {
    Json report = profile.report();
    EXPECT_TRUE(report["complete"].boolean());
    EXPECT_EQ(report["status"].integer(), status);
    EXPECT_EQ(report["control"].text(), "observed");
    EXPECT_GT(profile.methods()["subjects.Layers.own"], 1000000);
}

TEST(Ending, ReturnExitAndHaltLeaveAWholeTrace) {
    for (const auto &[how, status] : Costs{{"return", 0}, {"exit", 3}, {"halt", 4}})
        expect_whole(Profiled("exact", subject("Ending", {how}), 17, status), status);
}

TEST(Ending, AnExceptionInMainIsAFailureWithStatus1) {
    Profiled run("interval=10k", subject("Ending", {"throw"}), 17, 1);
    expect_whole(run, 1);
    std::vector<Json> failures = run.report()["failures"].items();
    ASSERT_EQ(failures.size(), 1U);
    EXPECT_THAT(failures[0]["detail"].text(), HasSubstr("IllegalStateException: on purpose"));
}

class Waiting : public testing::Test {
  protected:
    TempFolder folder;
    std::string trace = folder / "run.takt";
    Process jvm{Args{java(), agent_flag("interval=10k,out=" + trace)} +
                subject("Ending", {"wait"})};
};

TEST_F(Waiting, SigtermLeavesAWholeTrace) {
    jvm.wait_for_output("waiting");
    jvm.signal(SIGTERM);
    EXPECT_EQ(jvm.wait().status, 128 + SIGTERM);
    expect_whole(Profile(trace), 128 + SIGTERM);
}

TEST_F(Waiting, SigkillLeavesWhatWasFlushedMarkedAsCut) {
    jvm.wait_for_output("waiting");
    Args report = {takt_command(), "report", trace, "--format", "collapsed"};
    while (!contains(run(report).out, "subjects.Layers.own"))
        ASSERT_FALSE(jvm.ends_within(std::chrono::milliseconds(200)));
    jvm.signal(SIGKILL);
    jvm.wait();
    EXPECT_FALSE(Profile(trace).report()["complete"].boolean());
    EXPECT_GT(Profile(trace).methods()["subjects.Layers.own"], 0);
}

TEST(Starting, AJvmThatRunsNoMainLeavesAnOlderTraceAlone) {
    TempFolder folder;
    write_file(folder / "run.takt", "older");
    Args jvm = {java(), agent_flag("profile,out=" + folder / "run.takt")};
    EXPECT_EQ(run(jvm + Args{"-version"}).status, 0);
    EXPECT_EQ(run(jvm + subject("Missing")).status, 1);
    EXPECT_EQ(read_file(folder / "run.takt"), "older");
}

TEST(Starting, WrongUseEndsTheJvmBeforeMainWithOneSentence) {
    TempFolder folder;
    const std::string out = ",out=" + folder / "run.takt";
    const std::map<std::string, std::string> mistakes = {
        {"intervall=5" + out, "interval"},
        {"profile,out=" + folder / "no/such/run.takt", "no/such"},
        {"sampler=no.Such" + out, "no.Such"},
        {"sampler=subjects.Layers" + out, "does not implement takt.api.Sampler"},
        {"sampler=none.so" + out, "none.so"},
        {"sampler=" + build_path("tests/agent/libcallback.so") + out, "takt_sampler_sample"},
    };
    for (const auto &[options, named] : mistakes) {
        Result result = run(Args{java(), agent_flag(options)} + subject("Ending", {"return"}));
        EXPECT_EQ(result.status, 125) << result;
        EXPECT_EQ(result.out, "");
        EXPECT_THAT(lines_of(result.err), testing::ElementsAre(HasSubstr(named)));
        EXPECT_FALSE(file_exists(folder / "run.takt"));
    }
}

} // namespace
} // namespace takt::test
