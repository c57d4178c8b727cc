/* Where a run fell short of its objectives. Memory: a breach borrows its objective. */
#ifndef TAKT_ANALYSIS_WHY_OBJECTIVES_H
#define TAKT_ANALYSIS_WHY_OBJECTIVES_H

#include "analysis/graph/graph.h"
#include "base/objective_list.h"

typedef struct takt_breach {
    const takt_objective *objective;
    uint64_t times;
    uint64_t worst;
    uint32_t turn, owner; /* of the worst */
    bool is_unanswered;   /* asks timed out, and `owner` is unknown */
} takt_breach;

/* Appends a takt_breach for each objective that the run does not meet. */
takt_error takt_objectives_check(const takt_objectives *objectives, takt_graph *graph,
                                 takt_buffer *breaches);

/* One sentence, with users' text unescaped. */
void takt_describe_breach(const takt_breach *breach, const takt_graph *graph, takt_buffer *text);

#endif
