#include "analysis/why/survey.h"

#include <stdlib.h>

/* A mean below this is one turn at a time, with a little beside it. */
#define ALONE_BELOW 1.5

takt_curve *takt_curve_new(uint64_t from, uint64_t to) {
    takt_curve *curve = calloc(1, sizeof *curve);
    if (curve) {
        curve->from = from;
        curve->to = to > from ? to : from;
    }
    return curve;
}

static takt_curve *curve_of_running(const takt_timing *timing, uint64_t from, uint64_t to) {
    takt_curve *curve = takt_curve_new(from, to);
    for (uint32_t turn = timing->graph->first_own; curve && turn <= timing->graph->last_own; turn++)
        takt_curve_add(curve, takt_timing_start(timing, turn), timing->ends[turn]);
    if (curve)
        takt_curve_finish(curve);
    return curve;
}

double takt_survey_alone(const takt_survey *survey, uint32_t turn) {
    return takt_curve_area(survey->solitude, takt_timing_start(&survey->model, turn),
                           survey->model.ends[turn]);
}

uint64_t takt_survey_blocked_ns(const takt_survey *survey, uint32_t turn) {
    const takt_graph *graph = survey->graph;
    const takt_node *node = &graph->nodes[turn];
    if (node->kind != TAKT_STEP_RESUME ||
        graph->nodes[node->previous].ending != TAKT_ENDING_BLOCKED || !node->is_programs)
        return 0;
    return takt_excess(takt_timing_start(&survey->clock, turn), survey->clock.ends[node->previous]);
}

static void add_turn(takt_survey *survey, uint32_t turn) {
    const takt_graph *graph = survey->graph;
    const takt_node *node = &graph->nodes[turn];
    takt_load *load = &survey->loads[node->owner];
    uint64_t weight = takt_weight(graph, survey->model.scale, turn);
    load->work += (double)weight;
    load->critical += survey->is_critical[turn] ? (double)weight : 0;
    load->alone += takt_survey_alone(survey, turn);
    load->blocked_ns += (double)takt_survey_blocked_ns(survey, turn);
    if (node->kind != TAKT_STEP_MESSAGE)
        return;
    survey->messages++;
    load->messages++;
    load->pulled += graph->nodes[graph->nodes[node->cause].cause].owner == node->owner &&
                    graph->nodes[node->cause].owner != node->owner;
    if (weight >= takt_weight(graph, survey->model.scale, load->hottest))
        load->hottest = turn;
}

static takt_error read_clock(takt_survey *survey) {
    const takt_graph *graph = survey->graph;
    takt_scale scale = survey->model.scale;
    scale.has_waits = true;
    takt_error error = graph->has_real_time ? takt_timing_of_clock(&survey->clock, graph)
                                            : takt_timing_compute(&survey->clock, graph, scale);
    if (error)
        return error;
    survey->from_ns = UINT64_MAX;
    for (uint32_t turn = graph->first_own; turn <= graph->last_own; turn++) {
        const takt_node *node = &graph->nodes[turn];
        if (graph->members[node->owner].group == TAKT_GROUP_THREADS)
            continue;
        uint64_t start = takt_timing_start(&survey->clock, turn);
        survey->from_ns = start < survey->from_ns ? start : survey->from_ns;
        survey->to_ns += takt_excess(survey->clock.ends[turn], survey->to_ns);
    }
    takt_curve *running = curve_of_running(&survey->clock, survey->from_ns, survey->to_ns);
    if (!running)
        return takt_error_no_memory();
    survey->busy = survey->to_ns > survey->from_ns ? takt_curve_mean(running, 1) : 1;
    free(running);
    return TAKT_OK;
}

takt_error takt_survey_take(takt_survey *survey, const takt_graph *graph) {
    *survey = (takt_survey){.graph = graph};
    takt_scale scale = {takt_graph_unit(graph), .is_own_part = true, .is_model = true,
                        .ignores_order = true};
    takt_error error = takt_timing_compute(&survey->model, graph, scale);
    survey->causal_span = survey->model.span;
    takt_timing_free(&survey->model);
    scale.ignores_order = false;
    if (error || (error = takt_timing_compute(&survey->model, graph, scale)) ||
        (error = read_clock(survey)))
        return error;
    survey->is_critical = takt_critical_path(&survey->model);
    survey->loads = calloc((size_t)graph->owners + 1, sizeof *survey->loads);
    takt_curve *solitude = survey->solitude =
        curve_of_running(&survey->model, 0, survey->model.span);
    if (!survey->is_critical || !survey->loads || !solitude)
        return takt_error_no_memory();
    for (size_t slot = 0; slot < TAKT_CURVE_SLOTS; slot++)
        solitude->levels[slot] = solitude->levels[slot] < ALONE_BELOW;
    takt_curve_sum(solitude);
    for (uint32_t turn = graph->first_own; turn <= graph->last_own; turn++)
        add_turn(survey, turn);
    return TAKT_OK;
}

void takt_survey_free(takt_survey *survey) {
    takt_timing_free(&survey->model);
    takt_timing_free(&survey->clock);
    free(survey->is_critical);
    free(survey->loads);
    free(survey->solitude);
    *survey = (takt_survey){0};
}
