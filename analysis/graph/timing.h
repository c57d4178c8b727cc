/* When each turn of a graph would end with a core for everyone, and what follows from that: work,
 * span, the critical path and slack. A turn's sends count as made at its end.
 *
 * Threads: read-only once computed. Memory: `graph` is borrowed. _free accepts a zeroed value. */
#ifndef TAKT_ANALYSIS_GRAPH_TIMING_H
#define TAKT_ANALYSIS_GRAPH_TIMING_H

#include "analysis/graph/graph.h"

typedef enum takt_unit {
    TAKT_UNIT_BYTECODES,
    TAKT_UNIT_NANOSECONDS,
    TAKT_UNIT_TURNS,
} takt_unit;

/* What to count. A model of time takes a bytecode for a nanosecond. */
typedef struct takt_scale {
    takt_unit unit;
    bool is_own_part;   /* start-up and shutdown weigh nothing */
    bool is_model;      /* each turn also pays for its delivery */
    bool has_waits;     /* timers and sleeps take their time */
    bool ignores_order; /* an actor may handle any number of messages at once */
} takt_scale;

enum {
    TAKT_DELIVERY_NS = 200
};

typedef struct takt_timing {
    const takt_graph *graph;
    takt_scale scale;
    uint64_t *ends; /* by turn */
    uint64_t work, span;
    uint32_t last; /* the turn that ends last */
} takt_timing;

/* The best that the trace has. */
takt_unit takt_graph_unit(const takt_graph *graph);
const char *takt_unit_name(takt_unit unit);

uint64_t takt_weight(const takt_graph *graph, takt_scale scale, uint32_t turn);
/* How long the turn waited for a timer after its cause, or slept after its owner's last. */
uint64_t takt_delay(const takt_graph *graph, takt_scale scale, uint32_t turn);

takt_error takt_timing_compute(takt_timing *timing, const takt_graph *graph, takt_scale scale);

/* In nanoseconds: the recorded times if they are real, and otherwise a model with waits. */
takt_error takt_timing_of_clock(takt_timing *timing, const takt_graph *graph);
void takt_timing_free(takt_timing *timing);

static inline uint64_t takt_timing_start(const takt_timing *timing, uint32_t turn) {
    return timing->ends[turn] - takt_weight(timing->graph, timing->scale, turn);
}

/* How long a message or task had been sent when its turn began; 0 for other turns. */
uint64_t takt_timing_wait(const takt_timing *timing, uint32_t turn);

/* These two give an array by turn, which the caller frees, or NULL when memory runs out. A turn's
 * slack is how much more it could weigh and leave the span as it is. */
bool *takt_critical_path(const takt_timing *timing);
uint64_t *takt_slack(const takt_timing *timing);

#endif
