/* Lets what a search has seen guide some of its later runs.
 *
 * An *aimed* run has a seed of its own, but pauses only at shared sites, and delays whoever comes
 * to a few of them. A *varied* run follows one that reached something new, and departs from it. A
 * *scout* does a run again with the race detector, which is too slow for all of them.
 *
 * What it plans follows from the runs that it was shown, and from nothing else.
 * Threads: no lock. Memory: a zeroed value is ready. */
#ifndef TAKT_SEARCH_LEARNING_H
#define TAKT_SEARCH_LEARNING_H

#include "search/corpus.h"

typedef struct takt_learning {
    /* The caller sets these. */
    uint64_t first_seed;
    bool has_only_threads; /* no actor had a turn in the first run */
    bool picks_levels;     /* an aimed run may have any switch level */

    uint64_t planned;
    takt_shared_sites shared;
    takt_corpus corpus;
    uint16_t stale_aims; /* a bit for each of the last aimed runs that had nothing new */
    /* The run that has shown most plain fields to be shared since the last scout, and how many. */
    takt_trial scout;
    uint32_t scouts_fields;
    uint64_t next_scouting;
} takt_learning;

void takt_learning_free(takt_learning *learning);

/* May turn the request for a seed's run into one for a guided run. */
void takt_learning_plan(takt_learning *learning, takt_trial *trial);

/* The trial has been judged. */
takt_error takt_learning_take_in(takt_learning *learning, const takt_trial *trial);

/* Fills in `scout` if one is due now, or with `is_last` ever would be. */
bool takt_learning_plan_scout(takt_learning *learning, bool is_last, takt_trial *scout);

#endif
