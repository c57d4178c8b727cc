#include <gtest/gtest.h>

extern "C" {
#include "base/lock.h"
}

namespace {

TEST(LockDeathTest, RanksMustRiseWhileOthersAreHeld) {
    takt_rank_enter(TAKT_RANK_SERIAL);
    takt_rank_enter(TAKT_RANK_WRITER);
    EXPECT_DEATH(takt_rank_enter(TAKT_RANK_CAUSES), "out of order");
    EXPECT_DEATH(takt_rank_enter(TAKT_RANK_WRITER), "out of order");
    takt_rank_leave(TAKT_RANK_WRITER);
    takt_rank_enter(TAKT_RANK_CAUSES);
    takt_rank_leave(TAKT_RANK_SERIAL);
    takt_rank_leave(TAKT_RANK_CAUSES);
}

} // namespace
