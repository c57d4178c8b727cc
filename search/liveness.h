/* Tells a program that is not meant to end from one that fails to.
 *
 * A run that goes idle or reaches a bound has not failed, since many programs run for ever. Once
 * another run has ended by itself, though, it is given all the room of a first run, and must end.
 *
 * Memory: a zeroed value is ready. */
#ifndef TAKT_SEARCH_LIVENESS_H
#define TAKT_SEARCH_LIVENESS_H

#include "search/search.h"

typedef struct takt_liveness {
    bool has_seen_end;
    unsigned retrials;
    takt_trial suspect;
    uint64_t suspect_run; /* 0 while there is none */
} takt_liveness;

/* Takes note of a run that has not failed. If that calls for a retrial, of this run or an earlier
 * one, `retried` and `*retried_run` receive it, and its symptom is the verdict. */
takt_error takt_liveness_check(takt_liveness *liveness, takt_search *search,
                               const takt_trial *trial, uint64_t run, takt_trial *retried,
                               uint64_t *retried_run);
void takt_liveness_free(takt_liveness *liveness);

#endif
