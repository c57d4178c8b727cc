/* Says whether a run has failed, and how.
 *
 * Threads: no lock. Memory: criteria own what takt_criteria_* gives them, and borrow the rest. */
#ifndef TAKT_SEARCH_JUDGE_H
#define TAKT_SEARCH_JUDGE_H

#include "analysis/why/objectives.h"
#include "pattern/patterns.h"
#include "search/trial.h"

/* Zeroed, a run fails by its status, by an exception, by hanging or by crashing. */
typedef struct takt_criteria {
    takt_buffer expected; /* of const char *: globs over the classes of planned exceptions */
    takt_buffer fail_on;  /* the expressions, joined */
    regex_t compiled;
    takt_buffer forbidden; /* of const char * */
    takt_patterns *patterns;
    takt_objectives objectives;
} takt_criteria;

takt_error takt_criteria_expect(takt_criteria *criteria, const char *exception);
takt_error takt_criteria_fail_on(takt_criteria *criteria, const char *expression);
takt_error takt_criteria_forbid(takt_criteria *criteria, const char *pattern);
void takt_criteria_free(takt_criteria *criteria);

/* What a line must not match, or NULL. */
const regex_t *takt_criteria_regex(const takt_criteria *criteria);

/* Fills in the schedule and the symptom of a trial that is done. */
takt_error takt_judge(const takt_criteria *criteria, takt_trial *trial);

#endif
