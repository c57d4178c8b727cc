/* Unusual ways to wait, to take input and to define an actor. */
#include <csignal>

#include "tests/system/lab.h"

namespace takt::test {
namespace {

using Initialisers = SubjectLab;

TEST_P(Initialisers, ThreadsThatWaitForAClassStayUnderControl) {
    Subject subject = GetParam().with_flags({"-Xcheck:jni"});
    TracedRun original = record(subject, 1, {"--exact"});
    ASSERT_TRUE(fully_controlled(original));
    EXPECT_TRUE(mentions(original.out, {"Settings", "ExceptionInInitializerError", "NoClassDef"}));

    TracedRun replayed = replay(original, subject.with_flags({"-Xint"}));
    ASSERT_TRUE(fully_controlled(replayed));
    EXPECT_TRUE(Observation(replayed).same_as(Observation(original)));
}

INSTANTIATE_TEST_SUITE_P(Jdks, Initialisers,
                         testing::ValuesIn(on_every_library({8, 11, 17, 21, 25},
                                                            {"threads.Initialisers"})),
                         subject_name);

class Corners : public Lab {
  protected:
    /* It ends well from a seed and in parallel, and `kind` is why control is partial. */
    void expect_named(const Subject &subject, const char *kind) {
        for (Seed seed : {Seed(1), in_parallel}) {
            TracedRun run = record(subject, seed);
            ASSERT_EQ(run.status, 0) << run;
            Json info = run.info();
            EXPECT_EQ(info["control"].text(), "partial") << run;
            EXPECT_TRUE(mentions(info["uncontrolled"].dump(), {kind})) << run;
        }
    }
};

TEST_F(Corners, AnInitialiserThatWaitsForAUserOfItsClassIsAHang) {
    TracedRun hung = record({"threads.Initialisers", {}, {"deadlock"}}, 1);
    ASSERT_TRUE(fully_controlled(hung, status_hung));
    EXPECT_TRUE(mentions(hung.err, {"\"helper\" waits for threads.Initialisers$Selfish"}));
}

TEST_F(Corners, ASecondSignalDoesNotOvertakeTheFirst) {
    Subject subject{"threads.SlowToStop"};
    Process program(record_command(subject, 1));
    program.wait_for_output("working");
    program.signal_group(SIGINT);
    program.signal_group(SIGTERM);
    TracedRun stopped = finished(program.wait());
    ASSERT_GT(stopped.status, 128) << stopped;
    EXPECT_TRUE(mentions(stopped.out, {"hook ran"}));
    EXPECT_TRUE(fully_controlled(stopped, stopped.status));
    EXPECT_TRUE(fully_controlled(replay(stopped, subject), stopped.status));
}

TEST_F(Corners, InputThatComesByASideDoorIsNamed) {
    for (auto [source, kind] : {std::pair{"stdin-channel", "stdin"},
                                {"/dev/urandom", "secure-random"},
                                {"stacks", "measurement"}})
        expect_named({"threads.Peeking", {}, {source}}, kind);
    EXPECT_TRUE(fully_controlled(record({"threads.Peeking", {}, {"/dev/zero"}}, 1)));
}

TEST_F(Corners, WaitingForTheCollectorsThreadsIsNamedAndNoHang) {
    for (auto [way, kind] : {std::pair{"run-finalization", "finalizer"},
                             {"latch", "finalizer"},
                             {"queue", "weak-reference"}})
        expect_named({"threads.Collecting", {}, {way}}, kind);
    EXPECT_TRUE(fully_controlled(record({"threads.Collecting", {}, {"in-vain"}}, 1), status_hung));
}

TEST_F(Corners, ATimeoutDoesNotBeatTheCollectorsThreads) {
    for (int jdk : {8, 17, 25}) {
        Subject subject{"threads.Collecting", {jdk}, {"timed"}};
        TracedRun recorded = record(subject, 1);
        EXPECT_EQ(recorded.out, "true true\ndone\n") << recorded;
        TracedRun replayed = replay(recorded, subject);
        EXPECT_EQ(replayed.status, 0) << replayed;
        EXPECT_EQ(replayed.out, recorded.out);
    }
}

TEST_F(Corners, RunningNoFinalizersReplays) {
    Subject subject{"threads.Collecting", {}, {"no-garbage"}};
    for (Seed seed : {Seed(1), in_parallel}) {
        TracedRun recorded = record(subject, seed);
        ASSERT_TRUE(fully_controlled(recorded));
        EXPECT_TRUE(fully_controlled(replay(recorded, subject)));
    }
}

TEST_F(Corners, TasksOnVirtualThreadsReplay) {
    Subject subject{"actors.Unusual", {21}, {"virtual"}};
    TracedRun recorded = record(subject, in_parallel);
    ASSERT_TRUE(fully_controlled(recorded));
    EXPECT_TRUE(mentions(recorded.out, {"20100"}));
    EXPECT_TRUE(fully_controlled(replay(recorded, subject)));
}

TEST_F(Corners, ATaskThatRunsAsItsSchedulerClosesIsNamedInParallel) {
    Subject subject{"actors.Unusual", {}, {"on-close"}};
    TracedRun recorded = record(subject, in_parallel);
    EXPECT_TRUE(mentions(recorded.out, {"closing"}));
    EXPECT_TRUE(mentions(recorded.info()["uncontrolled"].dump(), {"run-on-close"}));
    TracedRun seeded = record(subject, 1);
    EXPECT_TRUE(mentions(seeded.out, {"closing"}));
    EXPECT_TRUE(fully_controlled(seeded));
}

TEST_F(Corners, AwaitingATypedSystemsEndIsNoHangThoughAnActorAskedFirst) {
    EXPECT_TRUE(fully_controlled(
        record({"actors.Unusual", {}, {"awaits-termination"}}, 1, {"--until", "idle"})));
}

TEST_F(Corners, MessagesThatAnyBoundedMailboxDropsAddUp) {
    for (const char *mailbox : {"BoundedMailbox", "BoundedControlAwareMailbox"})
        EXPECT_TRUE(
            fully_controlled(record({"actors.FullMailbox", {17, "pekko-1.2"}, {mailbox}}, 1)))
            << mailbox;
}

TEST_F(Corners, MeasurementsOfTheJvmAreNamedFromASeedAndToldAgainInParallel) {
    Subject subject{"threads.Peeking", {}, {"measurements"}};
    EXPECT_TRUE(mentions(record(subject, 1).info()["uncontrolled"].dump(), {"measurement"}));
    TracedRun recorded = record(subject, in_parallel);
    TracedRun replayed = replay(recorded, subject.with_flags({"-Xmx99m"}));
    ASSERT_TRUE(fully_controlled(replayed));
    EXPECT_EQ(replayed.out, recorded.out);
}

TEST_F(Corners, StartingAnActorSystemIsNoStallThoughItTakesLonger) {
    Subject subject = Subject{"actors.FanIn"}.with_flags({"-Xint"});
    EXPECT_TRUE(fully_controlled(record(subject, 1, {"--stall", "500ms"})));
}

TEST_F(Corners, ATypedJavaActorIsNamedByTheClassThatWroteItsBehaviour) {
    TracedRun run = record({"actors.Naming"}, 1);
    ASSERT_TRUE(fully_controlled(run));
    EXPECT_EQ(run.actor("/user/built")["class"].text(), "actors.Naming$Built");
    EXPECT_EQ(run.actor("/user/wrapped")["class"].text(), "actors.Naming$Wrapped");
    EXPECT_EQ(run.actor("/user/anonymous")["class"].text(), "actors.Naming$Anonymous");
}

} // namespace
} // namespace takt::test
