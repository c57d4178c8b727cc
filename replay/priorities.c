#include "replay/priorities.h"

#include "replay/state.h"

uint64_t takt_priority_draw(takt_scheduler *scheduler) {
    return takt_random_next(&scheduler->random) | TAKT_LEAST_DRAWN;
}

/* A draw has its second bit set, and 63 others that are random. */
uint64_t takt_priority_at(uint64_t share) {
    const uint64_t top = UINT64_C(1) << 63;
    return (share & top) | TAKT_LEAST_DRAWN | (share & ~top) >> 1;
}

/* The first step of at least this rank, from a place on and then from the beginning. */
static takt_choice *find_around(const takt_scheduler *scheduler, size_t *place, uint64_t rank) {
    takt_choice *found = takt_offers_find(scheduler, place, rank);
    if (found)
        return found;
    *place = 0;
    return takt_offers_find(scheduler, place, rank);
}

takt_choice *takt_priorities_pick(takt_scheduler *scheduler,
                                  uint64_t (*weigh)(takt_scheduler *, takt_choice *)) {
    size_t count = takt_offers_count(scheduler);
    /* Which of several new steps carries a chain on must not follow from their places. */
    size_t first = takt_random_below(&scheduler->random, count);
    if (count == 1) {
        takt_choice *only = takt_offers_at(scheduler, 0);
        if (!only->is_weighed)
            takt_choice_weigh(only, weigh(scheduler, only));
        return only;
    }
    if (!takt_offers_keep_ranks(scheduler))
        return NULL;
    size_t place = first;
    for (takt_choice *fresh; (fresh = find_around(scheduler, &place, TAKT_UNWEIGHED));)
        takt_choice_weigh(fresh, weigh(scheduler, fresh));
    return find_around(scheduler, &first, takt_offers_highest(scheduler));
}
