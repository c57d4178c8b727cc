#include "analysis/why/hypotheses.h"

#include <math.h>
#include <stdlib.h>

/* Beside a wait that is found, computing counts from here. */
#define LEAST_IMPORTANCE 0.15
/* In a run that is idle for all but this share of its length, nothing holds it up. */
#define LEAST_BUSY 0.02
#define PHASE_MARGIN 0.05

takt_finding *takt_findings_add(takt_findings *findings, takt_hypothesis hypothesis, uint32_t owner,
                                double share) {
    takt_finding *finding = &findings->items[findings->count++];
    share = fmin(share, 1);
    *finding = (takt_finding){
        .hypothesis = hypothesis, .owner = owner, .share = share, .importance = share};
    return finding;
}

static double trouble_of(const takt_survey *survey, const takt_finding *finding, uint32_t turn) {
    if (!takt_finding_covers(finding, survey->graph, turn))
        return 0;
    double weight = (double)takt_weight(survey->graph, survey->model.scale, turn);
    switch (finding->hypothesis) {
    case TAKT_STARVED_DISPATCHER:
    case TAKT_BLOCKING:
        return weight + (double)takt_survey_blocked_ns(survey, turn);
    case TAKT_BACKLOG:
    case TAKT_SERIAL_ACTOR:
        return takt_survey_alone(survey, turn);
    default:
        return weight;
    }
}

/* Finds the message and the phase. */
static bool narrow(const takt_survey *survey, takt_finding *finding) {
    const takt_graph *graph = survey->graph;
    double *by_message = calloc((size_t)graph->run->name_count + 1, sizeof *by_message);
    if (!by_message)
        return false;
    double whole = 0, so_far = 0;
    for (uint32_t turn = graph->first_own; turn <= graph->last_own; turn++) {
        double trouble = trouble_of(survey, finding, turn);
        takt_name message = graph->nodes[turn].message;
        whole += trouble;
        if ((by_message[message] += trouble) > by_message[finding->message])
            finding->message = message;
    }
    free(by_message);
    for (uint32_t turn = graph->first_own;
         turn <= graph->last_own && so_far < (1 - PHASE_MARGIN) * whole; turn++) {
        if ((so_far += trouble_of(survey, finding, turn)) <= PHASE_MARGIN * whole ||
            !takt_finding_covers(finding, graph, turn))
            continue;
        const takt_node *node = &graph->nodes[turn];
        if (!finding->first_turn)
            finding->first_turn =
                node->kind == TAKT_STEP_RESUME && node->previous ? node->previous : turn;
        finding->last_turn = turn;
        finding->cost += node->cost;
    }
    return *takt_buffer_text(&finding->evidence) != 0;
}

static int by_importance(const void *a, const void *b) {
    const takt_finding *left = a;
    const takt_finding *right = b;
    int order = (left->importance < right->importance) - (left->importance > right->importance);
    return order ? order : (int)left->hypothesis - (int)right->hypothesis;
}

takt_error takt_test_hypotheses(const takt_survey *survey, takt_findings *findings) {
    bool ok = takt_test_waiting(survey, findings);
    size_t waits = findings->count;
    if (ok && survey->model.span && survey->busy >= (waits ? LEAST_IMPORTANCE : LEAST_BUSY))
        ok = takt_test_computing(survey, findings);
    for (size_t i = 0; ok && i < findings->count; i++) {
        if (i >= waits)
            findings->items[i].importance *= survey->busy;
        ok = narrow(survey, &findings->items[i]);
    }
    qsort(findings->items, findings->count, sizeof *findings->items, by_importance);
    return ok ? TAKT_OK : takt_error_no_memory();
}
