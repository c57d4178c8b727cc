/* A recorded schedule from a parallel run: messages that wait to be named, and accesses. */
#include <stdlib.h>
#include <utlist.h>

#include "replay/state.h"

enum {
    /* With the recorded schedule left, a turn that has made this many accesses in a row may be
     * spinning. */
    ACCESSES_PER_STEP = 4096,
    FIRST_BUCKETS = 256, /* a power of two */
};

/* A sender's messages fall in neighbouring buckets, which spares a replay most of its cache misses.
 * uthash scatters them, and lets chains grow to ten. */
static takt_pending_message **bucket_of(const takt_held *held, takt_id sender, uint64_t ordinal) {
    return &held->buckets[(sender + ordinal) & (held->bucket_count - 1)];
}

static void add_to_bucket(takt_held *held, takt_pending_message *pending) {
    LL_PREPEND(*bucket_of(held, pending->sender, pending->ordinal), pending);
}

static bool grow(takt_held *held) {
    size_t count = held->bucket_count ? 2 * held->bucket_count : FIRST_BUCKETS;
    takt_pending_message **buckets = calloc(count, sizeof(takt_pending_message *));
    if (!buckets)
        return false;
    free(held->buckets);
    held->buckets = buckets;
    held->bucket_count = count;
    for (takt_pending_message *pending = held->oldest; pending; pending = pending->newer)
        add_to_bucket(held, pending);
    return true;
}

void takt_scheduler_hold(takt_scheduler *scheduler, takt_pending_message *pending) {
    takt_held *held = &scheduler->held;
    if (held->count == held->bucket_count && !grow(held)) {
        takt_scheduler_halt(scheduler, TAKT_STOP_NO_MEMORY);
        return;
    }
    add_to_bucket(held, pending);
    DL_APPEND2(held->oldest, pending, older, newer);
    held->count++;
}

takt_pending_message *takt_held_take(takt_scheduler *scheduler, takt_id sender, uint64_t ordinal) {
    takt_held *held = &scheduler->held;
    if (!held->count)
        return NULL;
    takt_pending_message **link = bucket_of(held, sender, ordinal);
    while (*link && ((*link)->sender != sender || (*link)->ordinal != ordinal))
        link = &(*link)->next;
    takt_pending_message *pending = *link;
    if (!pending)
        return NULL;
    *link = pending->next;
    DL_DELETE2(held->oldest, pending, older, newer);
    held->count--;
    return pending;
}

void takt_held_drop_all(takt_scheduler *scheduler) {
    takt_pending_message *pending, *newer;
    DL_FOREACH_SAFE2(scheduler->held.oldest, pending, newer, newer) {
        if (scheduler->settings.drop_pending)
            scheduler->settings.drop_pending(scheduler->settings.context, pending);
    }
    free(scheduler->held.buckets);
    scheduler->held = (takt_held){0};
}

uint64_t takt_turn_accesses_left(const takt_scheduler *scheduler) {
    uint64_t most = !takt_scheduler_follows(scheduler) ? ACCESSES_PER_STEP
                    : takt_follow_ends_with(scheduler, TAKT_ENDING_PAUSED)
                        ? scheduler->expected->accesses
                        : INT64_MAX;
    return most > scheduler->accesses ? most - scheduler->accesses : 0;
}

void takt_turn_count_accesses(takt_scheduler *scheduler, uint64_t count) {
    scheduler->accesses += count;
}

uint64_t takt_turn_inner_position(const takt_scheduler *scheduler) {
    return takt_follow_ends_with(scheduler, TAKT_ENDING_PAUSED) ? scheduler->expected->visits : 0;
}
