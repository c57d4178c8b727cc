#include "search/liveness.h"

enum {
    /* If so many runs have ended after all, the program is merely slow now and then. */
    MOST_RETRIALS = 10
};

takt_error takt_liveness_check(takt_liveness *liveness, takt_search *search,
                               const takt_trial *trial, uint64_t run, takt_trial *retried,
                               uint64_t *retried_run) {
    const takt_trace_summary *summary = takt_schedule_summary(&trial->schedule);
    /* Whoever gives `until` expects runs that do not end. */
    if (!summary || summary->options.until.kind != TAKT_UNTIL_EXIT ||
        summary->end.control != TAKT_CONTROL_FULL || liveness->retrials == MOST_RETRIALS)
        return TAKT_OK;
    liveness->has_seen_end |= summary->end.reason == TAKT_END_EXIT;
    if (summary->end.reason == TAKT_END_UNTIL && !liveness->suspect_run) {
        takt_trial_copy_request(&liveness->suspect, trial);
        liveness->suspect_run = run;
    }
    if (!liveness->has_seen_end || !liveness->suspect_run)
        return TAKT_OK;
    takt_trial_move(retried, &liveness->suspect);
    *retried_run = liveness->suspect_run;
    liveness->suspect_run = 0;
    liveness->retrials++;
    retried->hint.terms.bounds = takt_search_last_bounds(search);
    return takt_search_run(search, retried);
}

void takt_liveness_free(takt_liveness *liveness) {
    takt_trial_free(&liveness->suspect);
}
