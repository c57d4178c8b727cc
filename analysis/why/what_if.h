/* Predicts what a change would do to a run's length, by simulating its graph with and without it.
 *
 * Memory: a prediction borrows `changes`. */
#ifndef TAKT_ANALYSIS_WHY_WHAT_IF_H
#define TAKT_ANALYSIS_WHY_WHAT_IF_H

#include "analysis/graph/graph.h"

enum {
    TAKT_MOST_COPIES = 100000 /* cores, actors in a pool, or times as fast */
};

typedef struct takt_prediction {
    /* Any of `faster=METHOD[:TIMES]`, `pool=ACTOR:N` and `cores=N`, with commas between them. */
    const char *changes;
    uint64_t before_ns, after_ns;
} takt_prediction;

/* Whether `changes` is well formed, which needs no trace. Sets `*names_a_method` if it does. */
takt_error takt_what_if_check(const char *changes, bool *names_a_method);

/* `cores` is how many there are unless `changes` says otherwise. */
takt_error takt_predict(const takt_graph *graph, uint32_t cores, takt_prediction *prediction);

static inline double takt_speedup(const takt_prediction *prediction) {
    return prediction->after_ns ? (double)prediction->before_ns / (double)prediction->after_ns : 1;
}

extern const char TAKT_WHAT_IF_ASSUMES[];

#endif
