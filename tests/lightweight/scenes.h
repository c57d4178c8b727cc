/* Runs the scenes of programs/. */
#ifndef TAKT_TESTS_LIGHTWEIGHT_SCENES_H
#define TAKT_TESTS_LIGHTWEIGHT_SCENES_H

#include "tests/cli/command_fixture.h"

namespace takt::test {

/* The parameter is the JDK. */
class Scenes : public CommandFixture, public testing::WithParamInterface<int> {
  protected:
    static constexpr const char *WAITS = "[true, TERMINATED, false, false, false, 6, 6, 0, 7]\n";
    static constexpr const char *WAYS = "[120, 136, 8, 16, 42, true, 10, 5, 7]\n";

    static Args scene(const std::string &main, const Args &words, const Args &flags = {}) {
        return Args{"--", java(GetParam())} + flags +
               Args{"-cp", program("lightweight"), "lightweight." + main} + words;
    }

    /* Returns what both runs printed. */
    std::string record_and_replay(const Args &options, const Args &command) {
        Result recorded = takt(Args{"record"} + options + command);
        EXPECT_EQ(recorded.status, 0) << recorded;
        EXPECT_THAT(recorded.err, testing::HasSubstr("control full"));
        Result replayed = takt(Args{"replay", "run.takt"} + command);
        EXPECT_THAT(replayed.err, testing::HasSubstr("with no divergence, control full"));
        EXPECT_EQ(replayed.out, recorded.out);
        return recorded.out;
    }
};

} // namespace takt::test
#endif
