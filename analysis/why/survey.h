/* The measurements that the hypotheses are tested against. All are of the program's own part of
 * the run, without the actor system's start-up and shutdown.
 *
 * Memory: `graph` is borrowed. Whether or not _take succeeds, end with takt_survey_free. */
#ifndef TAKT_ANALYSIS_WHY_SURVEY_H
#define TAKT_ANALYSIS_WHY_SURVEY_H

#include "analysis/graph/timing.h"
#include "analysis/why/curve.h"

/* An owner's part. The first three are in the model's weights. */
typedef struct takt_load {
    double work;
    double critical;
    double alone;      /* while nothing else could run */
    double blocked_ns; /* inside its turns */
    uint32_t messages;
    uint32_t pulled;  /* of those, the ones that answer its own last message */
    uint32_t hottest; /* the turn of one of them */
} takt_load;

typedef struct takt_survey {
    const takt_graph *graph;
    takt_timing model; /* with no waits */
    takt_timing clock;
    bool *is_critical;    /* in the model */
    uint64_t causal_span; /* the model's, if no actor's order held anything up */
    takt_load *loads;     /* by owner, from 0 */
    uint64_t messages;
    uint64_t from_ns, to_ns; /* on the clock */
    double busy;             /* the share of that time in which anything ran */
    takt_curve *solitude;    /* 1 where the model runs one turn at a time, and else 0 */
} takt_survey;

takt_error takt_survey_take(takt_survey *survey, const takt_graph *graph);
void takt_survey_free(takt_survey *survey);

double takt_survey_alone(const takt_survey *survey, uint32_t turn);

/* How long an actor or a task was blocked before this, the rest of its turn. */
uint64_t takt_survey_blocked_ns(const takt_survey *survey, uint32_t turn);

/* NULL when memory runs out; else the caller frees it. */
takt_curve *takt_curve_new(uint64_t from, uint64_t to);

#endif
