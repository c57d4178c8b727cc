/* Each step has its own random priority, drawn again whenever one that it races with has gone. That
 * spreads the runs over partial orders and not over interleavings. */
#include <stdlib.h>

#include "replay/priorities.h"
#include "replay/rivals.h"
#include "replay/state.h"

enum {
    MOST_REDRAWN = 128,
    FRACTION_BITS = 48,
};

/* The mailbox or party that the step acts on. */
static takt_id object_of(const takt_choice *choice) {
    const takt_party *party = takt_choice_party(choice);
    return choice->kind == TAKT_CHOICE_MOVE ? party->outbox_head->target : party->id;
}

static uint64_t weigh(takt_scheduler *scheduler, takt_choice *choice) {
    if (!takt_rivals_join(&scheduler->strategy.rivals, object_of(choice), choice))
        takt_scheduler_fail(scheduler);
    return takt_priority_draw(scheduler);
}

typedef struct placed {
    size_t place;
    takt_choice *choice;
} placed;

static int by_place(const void *one, const void *other) {
    size_t a = ((const placed *)one)->place, b = ((const placed *)other)->place;
    return (a > b) - (a < b);
}

static void redraw_each(takt_scheduler *scheduler, takt_rivals *rivals) {
    placed all[MOST_REDRAWN];
    size_t count = takt_rivals_count(rivals);
    for (size_t i = 0; i < count; i++) {
        takt_choice *choice = takt_rivals_at(rivals, i);
        all[i] = (placed){takt_offers_place(scheduler, choice), choice};
    }
    qsort(all, count, sizeof *all, by_place);
    for (size_t i = 0; i < count && all[i].place != SIZE_MAX; i++)
        takt_choice_weigh(all[i].choice, takt_priority_draw(scheduler));
    rivals->dormant = 0;
}

static double power(double base, size_t exponent) {
    double result = 1;
    for (; exponent; exponent /= 2, base *= base)
        result *= exponent % 2 ? base : 1;
    return result;
}

/* As likely as the highest of `count` draws: the count-th root of one, found a bit at a time. */
static uint64_t draw_highest(takt_scheduler *scheduler, size_t count) {
    const double whole = (double)(UINT64_C(1) << FRACTION_BITS);
    double drawn = (double)(takt_random_next(&scheduler->random) >> (64 - FRACTION_BITS)) / whole;
    uint64_t root = 0;
    for (uint64_t bit = UINT64_C(1) << (FRACTION_BITS - 1); bit; bit /= 2)
        root |= power((double)(root | bit) / whole, count) <= drawn ? bit : 0;
    return takt_priority_at(root << (64 - FRACTION_BITS));
}

/* Only the highest of them can go before all are drawn again, so only that one is drawn. */
static void redraw_highest(takt_scheduler *scheduler, takt_rivals *rivals) {
    size_t count = takt_rivals_count(rivals);
    for (; rivals->dormant < count; rivals->dormant++)
        takt_choice_weigh(takt_rivals_at(rivals, rivals->dormant), TAKT_LOWEST_PRIORITY);
    takt_choice *highest = takt_rivals_at(rivals, takt_random_below(&scheduler->random, count));
    takt_rivals_wake(highest);
    takt_choice_weigh(highest, draw_highest(scheduler, count));
}

static takt_choice *pick(takt_scheduler *scheduler) {
    takt_choice *chosen = takt_priorities_pick(scheduler, weigh);
    takt_rivals *rivals = chosen ? chosen->rivals : NULL;
    if (rivals && takt_rivals_count(rivals) <= MOST_REDRAWN) {
        redraw_each(scheduler, rivals);
    } else if (rivals) {
        takt_rivals_leave(chosen);
        redraw_highest(scheduler, rivals);
    }
    return chosen;
}

const takt_picker takt_pos_picker = {pick, .may_starve = true};
