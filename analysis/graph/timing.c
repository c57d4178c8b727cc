#include "analysis/graph/timing.h"

#include <stdlib.h>

takt_unit takt_graph_unit(const takt_graph *graph) {
    if (graph->run->options.profile)
        return TAKT_UNIT_BYTECODES;
    return graph->has_real_time ? TAKT_UNIT_NANOSECONDS : TAKT_UNIT_TURNS;
}

const char *takt_unit_name(takt_unit unit) {
    static const char *const NAMES[] = {"bytecodes", "ns", "turns"};
    return NAMES[unit];
}

static bool counts(const takt_graph *graph, takt_scale scale, uint32_t turn) {
    return scale.is_own_part ? turn >= graph->first_own && turn <= graph->last_own : turn != 0;
}

/* Of the time of these turns, much goes to loading classes, and little is known. */
static bool is_mostly_loading(const takt_graph *graph, uint32_t turn) {
    const takt_node *node = &graph->nodes[turn];
    return node->kind == TAKT_STEP_SYSTEM_MESSAGE || !node->is_programs;
}

uint64_t takt_weight(const takt_graph *graph, takt_scale scale, uint32_t turn) {
    if (!counts(graph, scale, turn))
        return 0;
    if (scale.unit == TAKT_UNIT_NANOSECONDS)
        return scale.is_own_part && is_mostly_loading(graph, turn)
                   ? 0
                   : (uint64_t)graph->nodes[turn].duration_ns;
    return (scale.unit == TAKT_UNIT_TURNS ? 1 : graph->nodes[turn].cost) +
           (scale.is_model ? TAKT_DELIVERY_NS : 0);
}

uint64_t takt_delay(const takt_graph *graph, takt_scale scale, uint32_t turn) {
    const takt_node *node = &graph->nodes[turn];
    uint32_t since = node->kind == TAKT_STEP_TIMER ? node->cause
                     : node->follows_sleep         ? node->previous
                                                   : 0;
    if (!scale.has_waits || !since || !counts(graph, scale, turn))
        return 0;
    /* The library's own threads and timers would otherwise make any run as long as it was. */
    if (scale.is_own_part && since < graph->first_own)
        since = graph->first_own;
    return takt_excess(node->time_ns, takt_node_end_ns(&graph->nodes[since]));
}

static uint32_t previous_of(const takt_timing *timing, uint32_t turn) {
    const takt_node *node = &timing->graph->nodes[turn];
    return timing->scale.ignores_order && !takt_node_goes_on(node) ? 0 : node->previous;
}

/* The one of its two predecessors that ends later. */
static uint32_t decider_of(const takt_timing *timing, uint32_t turn) {
    uint32_t cause = timing->graph->nodes[turn].cause;
    uint32_t previous = previous_of(timing, turn);
    return !previous || timing->ends[cause] > timing->ends[previous] ? cause : previous;
}

static takt_error fill(takt_timing *timing, const takt_graph *graph, takt_scale scale,
                       bool is_recorded) {
    uint64_t *ends = calloc((size_t)graph->turns + 1, sizeof *ends);
    *timing = (takt_timing){.graph = graph, .scale = scale, .ends = ends};
    if (!ends)
        return takt_error_no_memory();
    for (uint32_t turn = 1; turn <= graph->turns; turn++) {
        uint64_t weight = takt_weight(graph, scale, turn);
        uint64_t start = is_recorded
                             ? graph->nodes[turn].time_ns
                             : ends[decider_of(timing, turn)] + takt_delay(graph, scale, turn);
        ends[turn] = start + weight;
        timing->work += weight;
        if (ends[turn] > timing->span) {
            timing->span = ends[turn];
            timing->last = turn;
        }
    }
    return TAKT_OK;
}

takt_error takt_timing_compute(takt_timing *timing, const takt_graph *graph, takt_scale scale) {
    return fill(timing, graph, scale, false);
}

takt_error takt_timing_of_clock(takt_timing *timing, const takt_graph *graph) {
    takt_scale scale = {graph->has_real_time ? TAKT_UNIT_NANOSECONDS : takt_graph_unit(graph),
                        .is_model = true, .has_waits = true};
    return fill(timing, graph, scale, graph->has_real_time);
}

void takt_timing_free(takt_timing *timing) {
    free(timing->ends);
    *timing = (takt_timing){0};
}

uint64_t takt_timing_wait(const takt_timing *timing, uint32_t turn) {
    const takt_node *node = &timing->graph->nodes[turn];
    if (!node->cause || takt_node_goes_on(node) || node->kind == TAKT_STEP_TIMER)
        return 0;
    return takt_excess(takt_timing_start(timing, turn), timing->ends[node->cause]);
}

bool *takt_critical_path(const takt_timing *timing) {
    bool *is_critical = calloc((size_t)timing->graph->turns + 1, sizeof *is_critical);
    for (uint32_t turn = timing->last; is_critical && turn; turn = decider_of(timing, turn))
        is_critical[turn] = true;
    return is_critical;
}

static void raise_to(uint64_t *value, uint64_t least) {
    *value = *value > least ? *value : least;
}

uint64_t *takt_slack(const takt_timing *timing) {
    const takt_graph *graph = timing->graph;
    /* Until its turn is reached, each holds the weight of the heaviest path that follows it. */
    uint64_t *slack = calloc((size_t)graph->turns + 1, sizeof *slack);
    for (uint32_t turn = graph->turns; slack && turn > 0; turn--) {
        uint64_t rest = slack[turn] + takt_weight(graph, timing->scale, turn) +
                        takt_delay(graph, timing->scale, turn);
        raise_to(&slack[graph->nodes[turn].cause], rest);
        raise_to(&slack[previous_of(timing, turn)], rest);
        slack[turn] = timing->span - timing->ends[turn] - slack[turn];
    }
    return slack;
}
