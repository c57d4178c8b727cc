#include "agent/core/interval.h"

#include <stdatomic.h>

/* Centuries of work, yet below the values that mean paused. */
static const int64_t NEVER = INT64_C(1) << 60;

static _Atomic uint64_t shared_mean;

static uint64_t bounded(uint64_t interval) {
    return interval < TAKT_LONGEST_INTERVAL ? interval : TAKT_LONGEST_INTERVAL;
}

void takt_interval_set_mean(uint64_t mean) {
    shared_mean = bounded(mean);
}

static int64_t begin(takt_owner *owner, uint64_t interval, uint64_t weight) {
    owner->interval = interval;
    owner->weight = weight;
    return (int64_t)interval;
}

int64_t takt_interval_first(takt_owner *owner) {
    uint64_t mean = shared_mean;
    if (mean == 0)
        return NEVER;
    /* What is left of an interval at a random moment: half of the time less than the shortest
     * interval, and otherwise ever less likely up to the longest. */
    uint64_t left = takt_random_below(&owner->jitter, mean);
    if (left >= mean / 2) {
        uint64_t first = takt_random_below(&owner->jitter, mean);
        uint64_t second = takt_random_below(&owner->jitter, mean);
        left = mean / 2 + (first < second ? first : second);
    }
    /* A countdown runs out when it falls below zero, one bytecode after it reaches zero. */
    return begin(owner, left + 1, mean) - 1;
}

int64_t takt_interval_next(takt_owner *owner) {
    uint64_t mean = shared_mean;
    if (mean == 0)
        return NEVER;
    uint64_t spread = mean / 2;
    return begin(owner, mean - spread + takt_random_below(&owner->jitter, 2 * spread + 1), mean);
}

int64_t takt_interval_chosen(takt_owner *owner, uint64_t interval) {
    return begin(owner, bounded(interval), bounded(interval));
}
