/* What a search takes from a parallel recording. */
#include <gtest/gtest.h>

#include "tests/ipc/made_trace.h"
#include "tests/support/files.h"

extern "C" {
#include "search/schedule.h"
}

namespace takt::test {
namespace {

/* One actor sends another a message, which `receipt` takes. Returns how many turns are held off. */
size_t turns_held_off(takt_step_kind receipt) {
    TempFolder folder;
    MadeTrace trace(folder.path() + "/run.takt", "record");
    const takt_id sender = trace.actor("/user/sender", "Sender");
    const takt_id receiver = trace.actor("/user/receiver", "Receiver");
    const takt_effect send = {TAKT_EFFECT_SEND, trace.name("Ping"), receiver};
    takt_step creation{}, sending{}, taking{};
    creation.kind = TAKT_STEP_SYSTEM_MESSAGE;
    creation.owner = receiver;
    sending.owner = taking.sender = sender;
    sending.effects = &send;
    sending.effect_count = taking.ordinal = 1;
    taking.kind = receipt;
    taking.owner = receipt == TAKT_STEP_MESSAGE ? receiver : trace.actor("/deadLetters", "");
    for (const takt_step *step : {&creation, &sending, &taking})
        takt_trace_writer_step(trace.writer(), step);

    takt_schedule schedule;
    EXPECT_EQ(sentence(takt_schedule_load(&schedule, trace.finish().c_str())), "");
    size_t count = schedule.left_undone.size / sizeof(takt_hint_step);
    takt_schedule_free(&schedule);
    return count;
}

TEST(Schedules, HoldOffTheTurnOfAMessageThatWentToDeadLetters) {
    EXPECT_EQ(turns_held_off(TAKT_STEP_MESSAGE), 0);
    EXPECT_GT(turns_held_off(TAKT_STEP_DEAD_LETTER), 0);
}

} // namespace
} // namespace takt::test
