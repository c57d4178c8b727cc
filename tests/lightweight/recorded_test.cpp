/* Virtual threads and fork-join tasks in a parallel recording, and in its replay. */
#include "tests/lightweight/scenes.h"

namespace takt::test {
namespace {

using testing::HasSubstr;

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

} // namespace
} // namespace takt::test
