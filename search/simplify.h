/* Finds an order that fails as another does, with few departures from first-come order.
 *
 * A *departure* is a step that is held back while later ones go ahead, however many those are, or a
 * message that is lost. None of those that are left can be spared, unless the runs ran out.
 *
 * Threads: for a program with one. */
#ifndef TAKT_SEARCH_SIMPLIFY_H
#define TAKT_SEARCH_SIMPLIFY_H

#include "search/search.h"

typedef struct takt_simplifying {
    uint64_t seed;
    uint64_t signature; /* of the failure */
    uint64_t most_runs;
    /* Optional. Called after each run. */
    void (*show_progress)(uint64_t runs, uint64_t departures);

    uint64_t runs;
    takt_trial best; /* not done unless some run failed alike; the caller frees it */
    uint64_t departures_before;
    bool is_minimal;
} takt_simplifying;

takt_error takt_simplify(takt_search *search, const takt_schedule *original,
                         takt_simplifying *task);

/* For an event of a run that followed an order. */
bool takt_has_departed(const takt_trial *trial, uint32_t event);

#endif
