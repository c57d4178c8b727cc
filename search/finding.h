/* A failure, with all that is to be said about it.
 *
 * Memory: a zeroed finding is none. */
#ifndef TAKT_SEARCH_FINDING_H
#define TAKT_SEARCH_FINDING_H

#include "search/race.h"

typedef struct takt_finding {
    takt_trial trial;    /* its symptom's kind is NONE if nothing was found */
    takt_trial replayed; /* in a fresh JVM; not done if that was interrupted */
    bool has_seed;       /* its seed and switch level were seen to repeat it in a fresh JVM */
    bool is_confirmed;   /* the replay failed in the same way */
    takt_race race;
    /* Where these were kept; empty if there is none. */
    takt_buffer trace, crash_log;
    takt_buffer output; /* only if no replay can show it */
} takt_finding;

static inline bool takt_finding_exists(const takt_finding *finding) {
    return finding->trial.symptom.kind != TAKT_SYMPTOM_NONE;
}

/* The run that shows the failure best. */
static inline takt_trial *takt_finding_witness(takt_finding *finding) {
    return finding->is_confirmed ? &finding->replayed : &finding->trial;
}

/* Writes its files, the trace to `out`. */
takt_error takt_finding_keep(takt_finding *finding, const char *out);
void takt_finding_free(takt_finding *finding);

#endif
