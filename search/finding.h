/* A failure that has been replayed, with all that is to be said about it.
 *
 * Memory: a zeroed finding is none. */
#ifndef TAKT_SEARCH_FINDING_H
#define TAKT_SEARCH_FINDING_H

#include "search/race.h"

typedef struct takt_finding {
    takt_trial trial;    /* its fault's kind is NONE if nothing was found */
    takt_trial replayed; /* in a fresh JVM */
    takt_race race;
    takt_buffer trace; /* where it was kept; empty if a crash left none */
} takt_finding;

static inline bool takt_finding_exists(const takt_finding *finding) {
    return finding->trial.fault.kind != TAKT_FAULT_NONE;
}

static inline void takt_finding_free(takt_finding *finding) {
    takt_trial_free(&finding->trial);
    takt_trial_free(&finding->replayed);
    takt_race_free(&finding->race);
    takt_buffer_free(&finding->trace);
}

#endif
