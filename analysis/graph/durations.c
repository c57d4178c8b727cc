#include "analysis/graph/durations.h"

#include <math.h>
#include <stdlib.h>

enum {
    UNKNOWN_NS = 1000
};

typedef struct mean {
    double sum, count;
} mean;

static float gap(const takt_node *from, const takt_node *to) {
    return (float)(takt_excess(to->time_ns, from->time_ns) & INT64_MAX);
}

/* Sets the durations that show, and `limits`: the time to each owner's next turn, or else 0. */
static void read_gaps(takt_graph *graph, float *limits) {
    takt_node *nodes = graph->nodes;
    for (uint32_t turn = 1; turn <= graph->turns; turn++) {
        const takt_node *node = &nodes[turn];
        takt_node *cause = &nodes[node->cause];
        takt_node *before = &nodes[node->previous];
        bool goes_on = takt_node_goes_on(node);
        bool was_waiting = goes_on ? before->ending != TAKT_ENDING_BLOCKED
                                   : node->cause && node->cause <= node->previous;
        if (node->previous) {
            limits[node->previous] = gap(before, node);
            if (was_waiting)
                before->duration_ns = limits[node->previous];
        }
        if (!goes_on && node->kind != TAKT_STEP_TIMER && node->cause > node->previous)
            cause->duration_ns = fmaxf(cause->duration_ns, gap(cause, node));
    }
}

static mean *mean_of(const takt_graph *graph, uint32_t turn, takt_numbering *kinds,
                     takt_buffer *means) {
    const takt_node *node = &graph->nodes[turn];
    uint64_t kind = (uint64_t)takt_graph_group(graph, turn) << 33 |
                    (uint64_t)(node->ending == TAKT_ENDING_BLOCKED) << 32 | node->message;
    uint32_t number = takt_numbering_add(kinds, kind);
    return number ? takt_array_at(means, number, sizeof(mean)) : NULL;
}

takt_error takt_guess_durations(takt_graph *graph) {
    float *limits = calloc((size_t)graph->turns + 1, sizeof *limits);
    takt_numbering kinds = {0};
    takt_buffer means = {0};
    bool ok = limits != NULL;
    if (ok)
        read_gaps(graph, limits);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t turn = 1; ok && turn <= graph->turns; turn++) {
            float *duration = &graph->nodes[turn].duration_ns;
            mean *kind = mean_of(graph, turn, &kinds, &means);
            if (!(ok = kind != NULL))
                break;
            /* One stretch of a thread says nothing about another. */
            bool has_like = kind->count > 0 && graph->nodes[turn].kind != TAKT_STEP_THREAD;
            if (pass && *duration <= 0)
                *duration = has_like ? (float)(kind->sum / kind->count) : UNKNOWN_NS;
            if (limits[turn] > 0)
                *duration = fminf(*duration, limits[turn]);
            if (!pass && *duration > 0)
                *kind = (mean){kind->sum + *duration, kind->count + 1};
        }
    }
    free(limits);
    takt_numbering_free(&kinds);
    takt_buffer_free(&means);
    return ok ? TAKT_OK : takt_error_no_memory();
}
