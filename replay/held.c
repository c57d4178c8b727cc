/* A script from a parallel run: messages that wait to be named, accesses and inputs. */
#include <stdlib.h>

#include "replay/state.h"

enum {
    /* With the script left, a turn that has made this many accesses in a row may be spinning. */
    ACCESSES_PER_STEP = 4096
};

void takt_scheduler_hold(takt_scheduler *scheduler, takt_parcel *parcel, takt_id sender,
                         uint64_t ordinal) {
    takt_held *held = malloc(sizeof *held);
    if (held) {
        held->key = takt_hash_pair(sender, ordinal);
        held->parcel = parcel;
        HASH_ADD(hh, scheduler->held, key, sizeof held->key, held);
        if (held->hh.tbl)
            return;
    }
    free(held);
    takt_scheduler_halt(scheduler, TAKT_STOP_NO_MEMORY);
}

takt_parcel *takt_held_take(takt_scheduler *scheduler, takt_id sender, uint64_t ordinal) {
    takt_id key = takt_hash_pair(sender, ordinal);
    takt_held *held;
    HASH_FIND(hh, scheduler->held, &key, sizeof key, held);
    if (!held)
        return NULL;
    takt_parcel *parcel = held->parcel;
    HASH_DELETE(hh, scheduler->held, held);
    free(held);
    return parcel;
}

void takt_held_drop_all(takt_scheduler *scheduler) {
    takt_held *held = scheduler->held;
    HASH_CLEAR(hh, scheduler->held);
    while (held) {
        takt_held *following = held->hh.next;
        if (scheduler->settings.drop_parcel)
            scheduler->settings.drop_parcel(scheduler->settings.context, held->parcel);
        free(held);
        held = following;
    }
}

bool takt_turn_reach_access(takt_scheduler *scheduler) {
    if (!takt_scheduler_follows(scheduler) && scheduler->polls >= ACCESSES_PER_STEP)
        return true;
    if (takt_follow_ends_with(scheduler, TAKT_ENDING_PAUSED) &&
        scheduler->polls >= scheduler->expected->polls)
        return true;
    scheduler->polls++;
    return false;
}

bool takt_turn_expect_input(takt_scheduler *scheduler, bool is_output, int64_t *value) {
    const takt_step *expected = scheduler->expected;
    uint32_t index = scheduler->step.input_count;
    if (!expected || scheduler->stop != TAKT_STOP_NONE)
        return !takt_scheduler_follows(scheduler);
    if (index == expected->input_count || (is_output && expected->inputs[index] != *value)) {
        takt_follow_diverge(scheduler, is_output ? TAKT_DIVERGED_OUTPUT : TAKT_DIVERGED_INPUT);
        return false;
    }
    *value = expected->inputs[index];
    return true;
}

void takt_turn_keep_input(takt_scheduler *scheduler, int64_t value) {
    takt_buffer_append(&scheduler->inputs, &value, sizeof value);
    if (scheduler->inputs.failed)
        takt_scheduler_halt(scheduler, TAKT_STOP_NO_MEMORY);
    else
        scheduler->step.input_count++;
    scheduler->polls = 0;
}
