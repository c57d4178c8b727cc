/* Virtual threads and fork-join tasks in a parallel recording, and in its replay. */
#include "tests/lightweight/scenes.h"

namespace takt::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Recorded : public Scenes {
  protected:
    /* Returns what the last recording printed. */
    std::string expect_to_replay(const Args &command) {
        std::string printed;
        for (int i = 0; i < by_tier(1, 2, 20); i++)
            printed = record_and_replay({}, command);
        return printed;
    }
};

using RecordedVirtualThreads = Recorded;

TEST_P(RecordedVirtualThreads, WaitInEveryWayAndReplay) {
    EXPECT_EQ(expect_to_replay(scene("Virtual", {"waits"})), WAITS);
}

TEST_P(RecordedVirtualThreads, ReplayWithTheirOrderIdsAndHashes) {
    EXPECT_THAT(expect_to_replay(scene("Virtual", {"order"})), HasSubstr("VirtualThread[#"));
}

TEST_P(RecordedVirtualThreads, ComeInTheirTenThousands) {
    EXPECT_EQ(record_and_replay({}, scene("Virtual", {"crowd"}, {"-Dsize=10000"})), "10000\n");
}

INSTANTIATE_TEST_SUITE_P(Jdk, RecordedVirtualThreads, testing::Values(21, 25),
                         testing::PrintToStringParamName());

using RecordedForks = Recorded;

const Args four_cores = {"-XX:ActiveProcessorCount=4"};

TEST_P(RecordedForks, UseAPoolInEveryWayAndReplayWithNoRace) {
    Args command = scene("Forks", {"ways"}, four_cores);
    EXPECT_EQ(expect_to_replay(command), WAYS);
    Result checked = takt(Args{"replay", "run.takt", "--races"} + command);
    EXPECT_THAT(checked.err,
                testing::AllOf(HasSubstr("no divergence"), Not(HasSubstr("orders two"))));
}

TEST_P(RecordedForks, ReplayWhateverARaceDecided) {
    EXPECT_THAT(expect_to_replay(scene("Forks", {"order"}, four_cores)), HasSubstr("Optional"));
    EXPECT_THAT(expect_to_replay(scene("Forks", {"chances"}, four_cores)),
                HasSubstr("RejectedExecutionException"));
}

INSTANTIATE_TEST_SUITE_P(Jdk, RecordedForks, testing::Values(8, 11, 17, 21, 25),
                         testing::PrintToStringParamName());

class RecordedDispatchers : public Recorded {
  protected:
    static Args questions(const std::string &executor) {
        return {"--",
                java(GetParam()),
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-cp",
                class_path({program("questions"), jars("pekko-1.7")}),
                "lightweight.Questions",
                executor + "-executor"};
    }
};

TEST_P(RecordedDispatchers, ThreadsAnswerAsTheyDid) {
    EXPECT_THAT(record_and_replay({}, questions("fork-join")),
                HasSubstr("ForkJoinWorkerThread daemon false child false"));
    EXPECT_THAT(record_and_replay({}, questions("thread-pool")), HasSubstr(" Thread daemon false"));
    EXPECT_THAT(record_and_replay({}, questions("virtual-thread")),
                HasSubstr(" VirtualThread daemon true"));
}

TEST_P(RecordedDispatchers, AnActorOnAVirtualThreadHasItsTurnsInAWindow) {
    takt(Args{"record", "--window=1m"} + questions("virtual-thread"));
    EXPECT_THAT(takt({"export", "run.takt", "--format=jsonl"}).out,
                testing::ContainsRegex("/user/asked.*CompletableFuture"));
}

INSTANTIATE_TEST_SUITE_P(Jdk, RecordedDispatchers, testing::Values(25),
                         testing::PrintToStringParamName());

} // namespace
} // namespace takt::test
