/* Programs that do not end by themselves: idle, waiting for input, hung or spinning. */
#include <csignal>

#include "tests/system/lab.h"

namespace takt::test {
namespace {

const Args both_done = {"left is done", "right is done"};

void wait_until_idle(Process &program) {
    for (const std::string &line : both_done)
        program.wait_for_output(line);
}

using Idle = SubjectLab;

TEST_P(Idle, UntilIdleLeavesAWholeTraceThatReplays) {
    TracedRun original = record(GetParam(), 1, {"--until", "idle", "--interval", "20k"});
    ASSERT_TRUE(fully_controlled(original));
    EXPECT_TRUE(mentions(original.out, both_done));

    TracedRun replayed = replay(original, GetParam());
    ASSERT_TRUE(fully_controlled(replayed));
    EXPECT_TRUE(Observation(replayed).same_as(Observation(original)));
}

TEST_P(Idle, RunsUntilCtrlCWhichLeavesAWholeTrace) {
    Process program(record_command(GetParam(), 1));
    wait_until_idle(program);
    ASSERT_FALSE(program.ends_within(std::chrono::seconds(1))) << program.wait();
    program.signal_group(SIGINT);
    TracedRun interrupted = finished(program.wait());
    ASSERT_TRUE(fully_controlled(interrupted, 128 + SIGINT));
    EXPECT_NO_THROW(interrupted.actor("/user/wall"));
}

INSTANTIATE_TEST_SUITE_P(Libraries, Idle,
                         testing::ValuesIn(dealt_over(main_jdks,
                                                      Args(2, "actors.NeverTerminates"))),
                         subject_name);

using Ending = Lab;

TEST_F(Ending, UntilADurationCountsVirtualTime) {
    TracedRun cut = record({"actors.HourOfTimers"}, 1, {"--until", "600500ms"});
    ASSERT_TRUE(fully_controlled(cut));
    EXPECT_EQ(cut.turns_of("/user/clock").size(), 600);
}

TEST_F(Ending, UntilADurationEndsAnIdleSystem) {
    TracedRun idle = record({"actors.NeverTerminates"}, 1, {"--until", "3600s"});
    ASSERT_TRUE(fully_controlled(idle));
    EXPECT_TRUE(mentions(idle.out, both_done));
}

TEST_F(Ending, UntilTurnsKeepsTheStartOfTheSameSchedule) {
    Args whole = record({"actors.FanIn"}, 1).turn_order();
    TracedRun cut = record({"actors.FanIn"}, 1, {"--until", "40turns"});
    ASSERT_TRUE(fully_controlled(cut));
    ASSERT_GT(whole.size(), 40);
    EXPECT_EQ(cut.turn_order(), Args(whole.begin(), whole.begin() + 40));
}

TEST_F(Ending, ActorsWorkWhileMainWaitsForEnterAndTheInputIsNamed) {
    Process program(record_command({"actors.WaitsForEnter", {17, "akka"}}, 1));
    program.wait_for_output("Press Enter");
    wait_until_idle(program);
    program.write("enough\n");
    TracedRun ended = finished(program.wait());

    ASSERT_EQ(ended.status, 0) << ended;
    EXPECT_TRUE(mentions(ended.out, {"read 'enough'"}));
    Json info = ended.info();
    EXPECT_TRUE(info["complete"].boolean());
    EXPECT_EQ(info["control"].text(), "partial");
    EXPECT_TRUE(mentions(info["uncontrolled"].dump(), {"standard input"}));
}

TEST_F(Ending, AnAwaitThatNobodyWillAnswerIsAHang) {
    TracedRun hung = record({"actors.AwaitsForever"}, 1);
    ASSERT_TRUE(fully_controlled(hung, status_hung));
    EXPECT_TRUE(mentions(hung.out, {"promised"}));
    EXPECT_TRUE(mentions(hung.err, {"main", "actors.AwaitsForever"}));
    EXPECT_TRUE(mentions(hung.info()["failures"].dump(), {"hang"}));
}

TEST_F(Ending, ADeadlockNamesWhoWaitsForWhichMonitorAndReplays) {
    Subject subject{"threads.Deadlock"};
    TracedRun hung = record(subject, 1);
    ASSERT_TRUE(fully_controlled(hung, status_hung));
    EXPECT_TRUE(
        mentions(hung.err, {"knife-first", "fork-first", "Deadlock$Knife", "Deadlock$Fork"}));
    EXPECT_TRUE(fully_controlled(replay(hung, subject), status_hung));
}

TEST_F(Ending, AThreadThatSpinsIsNamedAndTheOthersGoOn) {
    TracedRun stalled = record({"threads.Spin"}, 1, {"--stall", "500ms"});
    ASSERT_EQ(stalled.status, 0) << stalled;
    EXPECT_EQ(stalled.out, "released\n");
    Json info = stalled.info();
    EXPECT_EQ(info["control"].text(), "partial");
    EXPECT_TRUE(mentions(info["uncontrolled"].dump(), {"stall", "threads.Spin.spin"}));
}

} // namespace
} // namespace takt::test
