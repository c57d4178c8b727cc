/* Records a program in parallel and replays it, as a user would. */
#ifndef TAKT_TESTS_FIDELITY_REPLAYED_H
#define TAKT_TESTS_FIDELITY_REPLAYED_H

#include "tests/cli/command_fixture.h"

namespace takt::test {

class ReplayFixture : public CommandFixture {
  protected:
    Result record(const Args &command, const Args &flags = {}) {
        Result recorded = takt(Args{"record", "-o", "run.takt"} + flags + Args{"--"} + command);
        EXPECT_EQ(recorded.status, 0) << recorded;
        return recorded;
    }

    Result replay(const Args &command, const Args &flags = {}) {
        return takt(Args{"replay", "run.takt"} + flags + Args{"--"} + command);
    }

    /* Returns what both printed. */
    std::string recorded_and_replayed(const Args &command) {
        Result recorded = record(command);
        EXPECT_EQ(info("run.takt")["uncontrolled"].dump(), "[]");
        Result replayed = replay(command);
        EXPECT_THAT(replayed.err, testing::HasSubstr("with no divergence, control full"));
        EXPECT_EQ(replayed.out, recorded.out);
        return recorded.out;
    }
};

} // namespace takt::test
#endif
