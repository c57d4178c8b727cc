#include "search/finding.h"

#include "search/keeping.h"

takt_error takt_finding_keep(takt_finding *finding, const char *out) {
    takt_trial *trial = &finding->trial;
    takt_error error = takt_keep_trace(trial, out, &finding->trace);
    if (!error && !finding->is_confirmed)
        error = takt_keep_output(trial, takt_buffer_text(&finding->trace), &finding->output);
    return error ? error
                 : takt_keep_crash_log(takt_buffer_text(&trial->crash_log), &finding->crash_log);
}

void takt_finding_free(takt_finding *finding) {
    takt_trial_free(&finding->trial);
    takt_trial_free(&finding->replayed);
    takt_race_free(&finding->race);
    takt_buffer_free(&finding->trace);
    takt_buffer_free(&finding->crash_log);
    takt_buffer_free(&finding->output);
    *finding = (takt_finding){0};
}
