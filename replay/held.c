/* A script from a parallel run: messages that wait to be named, and accesses. */
#include <stdlib.h>
#include <utlist.h>

#include "replay/state.h"

enum {
    /* With the script left, a turn that has made this many accesses in a row may be spinning. */
    ACCESSES_PER_STEP = 4096,
    FIRST_BUCKETS = 256, /* a power of two */
};

/* A sender's messages fall in neighbouring buckets, which spares a replay most of its cache misses.
 * uthash scatters them, and lets chains grow to ten. */
static takt_parcel **bucket_of(const takt_held *held, takt_id sender, uint64_t ordinal) {
    return &held->buckets[(sender + ordinal) & (held->bucket_count - 1)];
}

static void add_to_bucket(takt_held *held, takt_parcel *parcel) {
    LL_PREPEND(*bucket_of(held, parcel->sender, parcel->ordinal), parcel);
}

static bool grow(takt_held *held) {
    size_t count = held->bucket_count ? 2 * held->bucket_count : FIRST_BUCKETS;
    takt_parcel **buckets = calloc(count, sizeof(takt_parcel *));
    if (!buckets)
        return false;
    free(held->buckets);
    held->buckets = buckets;
    held->bucket_count = count;
    for (takt_parcel *parcel = held->oldest; parcel; parcel = parcel->newer)
        add_to_bucket(held, parcel);
    return true;
}

void takt_scheduler_hold(takt_scheduler *scheduler, takt_parcel *parcel) {
    takt_held *held = &scheduler->held;
    if (held->count == held->bucket_count && !grow(held)) {
        takt_scheduler_halt(scheduler, TAKT_STOP_NO_MEMORY);
        return;
    }
    add_to_bucket(held, parcel);
    DL_APPEND2(held->oldest, parcel, older, newer);
    held->count++;
}

takt_parcel *takt_held_take(takt_scheduler *scheduler, takt_id sender, uint64_t ordinal) {
    takt_held *held = &scheduler->held;
    if (!held->count)
        return NULL;
    takt_parcel **link = bucket_of(held, sender, ordinal);
    while (*link && ((*link)->sender != sender || (*link)->ordinal != ordinal))
        link = &(*link)->next;
    takt_parcel *parcel = *link;
    if (!parcel)
        return NULL;
    *link = parcel->next;
    DL_DELETE2(held->oldest, parcel, older, newer);
    held->count--;
    return parcel;
}

void takt_held_drop_all(takt_scheduler *scheduler) {
    takt_parcel *parcel, *newer;
    DL_FOREACH_SAFE2(scheduler->held.oldest, parcel, newer, newer) {
        if (scheduler->settings.drop_parcel)
            scheduler->settings.drop_parcel(scheduler->settings.context, parcel);
    }
    free(scheduler->held.buckets);
    scheduler->held = (takt_held){0};
}

bool takt_turn_reach_access(takt_scheduler *scheduler) {
    if (!takt_scheduler_follows(scheduler) && scheduler->accesses >= ACCESSES_PER_STEP)
        return true;
    if (takt_follow_ends_with(scheduler, TAKT_ENDING_PAUSED) &&
        scheduler->accesses >= scheduler->expected->accesses)
        return true;
    scheduler->accesses++;
    return false;
}
