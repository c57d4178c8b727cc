/* The commands that run CMD, with real JVMs. */
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

#include "tests/cli/command_fixture.h"

namespace takt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Running : public CommandFixture {
  protected:
    /* A script in which "$@" is the guest. */
    static Args shell(const std::string &script, const Args &arguments) {
        return Args{"--", "sh", "-c", script, "sh"} + guest(arguments);
    }

    void expect_whole_trace_after(Process &process, int signal) {
        Result result = process.wait();
        EXPECT_EQ(result.status, 128 + signal) << result;
        EXPECT_THAT(lines_of(result.err).back(), HasSubstr("takt report run.takt"));
        EXPECT_TRUE(info("run.takt")["complete"].boolean());
    }

    const Args profile = {takt_command(), "profile"};
};

TEST_F(Running, PassesOnOutputAndStatusAndEndsWithACommandThatWorks) {
    Result recorded =
        takt(Args{"record", "--seed", "5", "-o", "it's.takt", "--"} + guest({"exit", "3"}));
    EXPECT_EQ(recorded.status, 3) << recorded;
    EXPECT_EQ(recorded.out, "sum 499999500000\n");
    EXPECT_EQ(info("it's.takt")["status"].integer(), 3);

    std::string last = lines_of(recorded.err).back();
    ASSERT_THAT(last, StartsWith("takt: run it again: takt replay "));
    Result replayed =
        run({"sh", "-c", "\"$0\" " + last.substr(last.find("replay ")), takt_command()}, launch);
    EXPECT_EQ(replayed.status, 3) << replayed;
    EXPECT_THAT(replayed.err, HasSubstr("no divergence"));
    EXPECT_THAT(names(), ElementsAre("it's.takt")) << "a replay without -o writes nothing";
}

TEST_F(Running, PassesOnInputAndKeepsTheUsersToolOptions) {
    launch.environment = {"JAVA_TOOL_OPTIONS=-Dguest=kept"};
    EXPECT_EQ(takt(Args{"profile", "--"} + guest({"echo"}), "typed ").out, "typed kept\n");
}

TEST_F(Running, AwkwardPathsReachAnAgentInAnotherFolder) {
    std::string home = folder / "a b,'é%p";
    for (const char *part : {"/bin", "/lib"})
        std::filesystem::create_directories(home + part);
    std::filesystem::copy(takt_command(), home + "/bin");
    std::filesystem::copy(agent_library(), home + "/lib");
    launch.directory = home;
    std::string out = "x, \"y\"\\=日本.takt";
    for (const Args &command : {Args{"record", "--seed=1", "-o", out}, Args{"replay", out}}) {
        Result result = run(
            Args{home + "/bin/takt"} + command + shell("cd / && \"$@\"", {"exit", "0"}), launch);
        EXPECT_EQ(result.status, 0) << result;
    }
    EXPECT_TRUE(info(out)["complete"].boolean());
}

TEST_F(Running, EachJvmOfACommandGetsItsOwnTraceEveryTime) {
    for (int attempt = 0; attempt < 2; attempt++) {
        Result result = takt(Args{"profile", "-o", "all.takt"} +
                             shell("\"$@\" 1 & \"$@\" 2; wait; \"$@\" 0", {"exit"}));
        ASSERT_EQ(result.status, 0) << result;
        ASSERT_THAT(names(), ElementsAre("all.2.takt", "all.3.takt", "all.takt"));
    }
    std::set<int64_t> statuses;
    for (const std::string &name : names())
        statuses.insert(info(name)["status"].integer());
    EXPECT_THAT(statuses, ElementsAre(0, 1, 2));
}

TEST_F(Running, AFolderNamesATraceByItsMainClassAndServesTheOtherCommands) {
    ASSERT_EQ(takt(Args{"record", "--seed=1", "-o", "traces/"} + guest({"exit", "0"})).status, 0);
    EXPECT_TRUE(file_exists(folder / "traces/Guest.takt"));
    EXPECT_THAT(takt({"report", "traces"}).out, HasSubstr("Guest.sum"));
    EXPECT_EQ(takt(Args{"replay", "traces/", "--"} + guest({"exit", "0"})).status, 0);
}

TEST_F(Running, OneConfigServesEveryCommandAndFlagsWin) {
    write_file(folder / "c.json",
               R"({"seed": 4, "interval": "5k", "scope": "app", "tick": "2us"})");
    const Args rest = Args{"--config", "c.json", "--"} + guest({"exit", "0"});
    ASSERT_EQ(takt(Args{"record", "--interval", "7k"} + rest).status, 0);
    Json recorded = info("run.takt");
    EXPECT_EQ(recorded["seed"].integer(), 4);
    EXPECT_EQ(recorded["interval"].integer(), 7000);
    EXPECT_EQ(recorded["scope"].text(), "app");

    ASSERT_EQ(takt(Args{"replay", "run.takt", "--no-profile", "-o", "b"} + rest).status, 0);
    EXPECT_EQ(info("b")["bytecodes"].integer(), 0);
    EXPECT_EQ(takt({"report", "b", "--format", "collapsed"}).status, 125);

    ASSERT_EQ(takt(Args{"profile"} + rest).status, 0);
    EXPECT_EQ(info("run.takt")["control"].text(), "observed");
    EXPECT_THAT(takt({"replay", "run.takt", "--", "true"}).err, HasSubstr("no schedule"));
}

TEST_F(Running, TheAgentsVerdictOutranksAScriptThatExitsWith0) {
    const std::string swallow = "\"$@\"; exit 0";
    Result hung = takt(Args{"record", "--seed=1"} + shell(swallow, {"await", "."}));
    EXPECT_EQ(hung.status, 121) << hung;
    Result diverged = takt(Args{"replay", kept} + shell(swallow, {"exit", "0"}));
    EXPECT_EQ(diverged.status, 120) << diverged;
    Result full = takt(Args{"profile", "-o", "/dev/full"} + shell(swallow, {"exit", "0"}));
    EXPECT_EQ(full.status, 125) << full;
    EXPECT_THAT(full.err, HasSubstr("No space left on device"));
    EXPECT_EQ(full.out, "sum 499999500000\n") << "the program itself must run on";
}

TEST_F(Running, AJvmThatRunsNoProgramIsAFailureAndKeepsOut) {
    write_file(folder / "run.takt", "old");
    for (const char *argument : {"-version", "NoSuchClass", "-XX:+NoSuchFlag"}) {
        Result result = takt({"profile", "--", java(), argument});
        EXPECT_EQ(result.status, 125) << result;
        EXPECT_THAT(result.err, HasSubstr("takt: nothing was recorded"));
    }
    EXPECT_EQ(read_file(folder / "run.takt"), "old");
}

TEST_F(Running, AScriptMayAskForTheJavaVersionFirst) {
    const Args script =
        shell(R"("$1" -version 2>&1 | grep -c ' version "' && "$@")", {"exit", "0"});
    for (const Args &command : {Args{"record"}, Args{"record", "--seed=1"}}) {
        Result recorded = takt(command + script);
        ASSERT_EQ(recorded.status, 0) << recorded;
        EXPECT_THAT(names(), ElementsAre("run.takt"));
        Result replayed = takt(Args{"replay", "run.takt"} + script);
        EXPECT_EQ(replayed.status, 0) << replayed;
        EXPECT_EQ(replayed.out, "1\nsum 499999500000\n");
    }
}

TEST_F(Running, ASignalToTaktAloneOrToItsGroupLeavesAWholeTrace) {
    for (int signal : {SIGINT, SIGTERM}) {
        for (auto send : {&Process::signal, &Process::signal_group}) {
            Process process(profile + guest({"await", "."}), launch);
            process.wait_for_output("ready");
            (process.*send)(signal);
            expect_whole_trace_after(process, signal);
        }
    }
}

TEST_F(Running, CtrlCAtATerminalLeavesAWholeTrace) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ASSERT_TRUE(terminal >= 0 && unlockpt(terminal) == 0);
    Process process(
        Args{"sh", "-c", "exec setsid --wait --ctty \"$@\" <\"$0\"", ptsname(terminal)} + profile +
            guest({"await", "."}),
        launch);
    process.wait_for_output("ready");
    ASSERT_EQ(write(terminal, "\x03", 1), 1);
    expect_whole_trace_after(process, SIGINT);
    close(terminal);
}

TEST_F(Running, ASignalThatEndsAScriptAlsoEndsItsJvm) {
    Process process(profile + shell("\"$@\"; exit 0", {"await", "."}), launch);
    process.wait_for_output("ready");
    process.signal(SIGTERM);
    expect_whole_trace_after(process, SIGTERM);
}

TEST_F(Running, AKilledJvmLeavesACutTraceAtOut) {
    Process process(profile + shell("echo $$ >pid; exec \"$@\"", {"await", "run.takt"}), launch);
    process.wait_for_output("ready");
    kill(std::stoi(read_file(folder / "pid")), SIGKILL);
    Result result = process.wait();
    EXPECT_EQ(result.status, 128 + SIGKILL) << result;
    EXPECT_THAT(result.err, HasSubstr("was killed or crashed"));
    Json summary = info("run.takt");
    EXPECT_FALSE(summary["complete"].boolean());
    EXPECT_GT(summary["bytecodes"].integer(), 0);
    EXPECT_THAT(names(), ElementsAre("pid", "run.takt"));
}

TEST_F(Running, AParallelRecordingProfilesOnlyWhenAskedAndItsReplayDoes) {
    const Args command = Args{"--"} + guest({"exit", "0"});
    ASSERT_EQ(takt(Args{"record"} + command).status, 0);
    Json recorded = info("run.takt");
    EXPECT_EQ(recorded["mode"].text(), "record");
    EXPECT_TRUE(recorded["seed"].is_null());
    EXPECT_EQ(recorded["bytecodes"].integer(), 0);
    EXPECT_EQ(size_t(recorded["turns"].integer()),
              lines_of(takt({"export", "run.takt"}).out).size());

    ASSERT_EQ(takt(Args{"replay", "run.takt", "-o", "b"} + command).status, 0);
    EXPECT_GT(info("b")["bytecodes"].integer(), 1000000);
    ASSERT_EQ(takt(Args{"record", "--scope", "app"} + command).status, 0);
    EXPECT_GT(info("run.takt")["bytecodes"].integer(), 1000000);
}

TEST_F(Running, UntilFailureKeepsOnlyTheRunThatFailed) {
    Result result =
        takt(Args{"record", "--seed=10", "--until-failure", "-o", "%%.takt"} + guest({"third"}));
    EXPECT_EQ(result.status, 4) << result;
    EXPECT_THAT(result.err, HasSubstr("run 3 ended with status 4"));
    EXPECT_THAT(lines_of(result.err).back(), HasSubstr("takt replay %.takt --"));
    EXPECT_THAT(names(), ElementsAre("%.takt", "1", "2"));
    EXPECT_EQ(info("%.takt")["seed"].integer(), 12);
}

TEST_F(Running, KeepFailedLeavesOutAloneWhenAllIsWell) {
    write_file(folder / "run.takt", "old");
    for (const Args &flags : {Args{"--keep", "failed"}, Args{"--until-failure", "--runs", "2"}}) {
        Result result = takt(Args{"record", "--seed=1"} + flags + guest({"exit", "0"}));
        EXPECT_EQ(result.status, 0) << result;
        EXPECT_THAT(result.err, HasSubstr("no trace was kept"));
    }
    EXPECT_EQ(read_file(folder / "run.takt"), "old");
    EXPECT_THAT(names(), ElementsAre("run.takt"));

    EXPECT_EQ(
        takt(Args{"record", "--seed=1", "--keep=failed", "-o", "d/"} + guest({"exit", "1"})).status,
        1);
    EXPECT_EQ(info("d/Guest.takt")["status"].integer(), 1);
}

TEST_F(Running, TaktInsideTaktIsRefused) {
    Result result = takt(Args{"profile", "--"} + profile + guest({"exit", "0"}));
    EXPECT_EQ(result.status, 125);
    EXPECT_THAT(result.err, HasSubstr("already loads takt's agent"));
}

} // namespace
} // namespace takt::test
