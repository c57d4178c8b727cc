/* Traces that a release recorded of tests/programs/, and what those runs printed. Never remake
 * them, nor change what these programs do. */
#include <algorithm>

#include "tests/system/lab.h"

namespace takt::test {
namespace {

class Released : public SubjectLab {
  protected:
    /* The lines that the replay printed, and those that the recording did. */
    std::pair<Args, Args> replay_format_1(const std::string &mode) {
        std::string stem = source_path("tests/system/format-1/" + GetParam().name() + "." + mode);
        TracedRun recorded;
        recorded.trace = stem + ".takt";
        TracedRun replayed = replay(recorded, GetParam());
        EXPECT_TRUE(fully_controlled(replayed));
        EXPECT_EQ(replayed.turn_order(), recorded.turn_order());
        return {lines_of(replayed.out), lines_of(read_file(stem + ".out"))};
    }
};

class Format1Seeded : public Released {};

TEST_P(Format1Seeded, ATraceReplaysWithItsOutput) {
    auto [replayed, recorded] = replay_format_1("seeded");
    EXPECT_EQ(replayed, recorded);
}

INSTANTIATE_TEST_SUITE_P(Programs, Format1Seeded,
                         testing::Values(Subject{"actors.Dispatchers", {17, "pekko-1.1"}},
                                         Subject{"actors.Streaming", {25, "akka"}},
                                         Subject{"actors.Inputs", {8, "pekko-1.0"}},
                                         Subject{"actors.Timing", {11, "pekko-1.7"}},
                                         Subject{"threads.Pools", {21, ""}}),
                         subject_name);

class Format1Parallel : public Released {};

/* The lines of different owners may interleave in another way. */
TEST_P(Format1Parallel, ATraceReplaysWithItsOutput) {
    auto [replayed, recorded] = replay_format_1("parallel");
    std::sort(replayed.begin(), replayed.end());
    std::sort(recorded.begin(), recorded.end());
    EXPECT_EQ(replayed, recorded);
}

INSTANTIATE_TEST_SUITE_P(Programs, Format1Parallel,
                         testing::Values(Subject{"threads.Sharing", {17, ""}},
                                         Subject{"threads.Pools", {8, ""}},
                                         Subject{"threads.Completions", {25, ""}},
                                         Subject{"threads.Locks", {11, ""}},
                                         Subject{"actors.Inputs", {21, "pekko-1.1"}},
                                         Subject{"actors.Streaming", {17, "akka"}},
                                         Subject{"actors.SharedState", {25, "pekko-1.7"}}),
                         subject_name);

} // namespace
} // namespace takt::test
