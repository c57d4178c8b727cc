#include "analysis/why/finding.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/graph/graph_samples.h"

static const struct {
    const char *name, *advice;
} HYPOTHESES[] = {
    [TAKT_STARVED_DISPATCHER] = {"starved-dispatcher",
                                 "Give these actors a dispatcher of their own, or give theirs "
                                 "more threads."},
    [TAKT_BLOCKING] = {"blocking", "Do not wait inside a turn: pipe a Future to the actor, or set "
                                   "a timer. If it must block, use a pool on a dispatcher of its "
                                   "own."},
    [TAKT_CHATTY_PAIR] = {"chatty-pair", "Send fewer and larger messages, or make the two one "
                                         "actor."},
    [TAKT_UNEVEN_ROUTER] = {"uneven-router",
                            "Route by a key that spreads better, or by load: "
                            "smallest mailbox, a balancing pool, or work pulling."},
    [TAKT_BACKLOG] = {"backlog", "Make its messages cheaper or share them over a pool, and let it "
                                 "slow its sender down."},
    [TAKT_SERIAL_ACTOR] = {"serial-actor", "Move its work to its senders, split its state over "
                                           "several actors, or make the method cheaper."},
    [TAKT_LOW_PARALLELISM] = {"low-parallelism", "Start independent requests without waiting for "
                                                 "each answer, or split the work into more parts."},
};

const char *takt_hypothesis_name(takt_hypothesis hypothesis) {
    return HYPOTHESES[hypothesis].name;
}

const char *takt_hypothesis_advice(takt_hypothesis hypothesis) {
    return HYPOTHESES[hypothesis].advice;
}

bool takt_finding_covers(const takt_finding *finding, const takt_graph *graph, uint32_t turn) {
    if (turn < graph->first_own || turn > graph->last_own)
        return false;
    return finding->is_about_class
               ? takt_graph_group(graph, turn) == graph->members[finding->owner].group
               : graph->nodes[turn].owner == finding->owner;
}

static void take_method(takt_finding *finding, const takt_call_tree *tree, bool is_exact) {
    uint64_t bytecodes = 0;
    const takt_method *method = takt_hottest_method(tree, &bytecodes);
    takt_cost whole = takt_call_at(tree, 0)->total;
    uint64_t samples = is_exact ? UINT64_MAX : whole.samples;
    if (!method || finding->is_at_wait || samples < finding->samples)
        return;
    finding->method.size = finding->file.size = 0;
    takt_buffer_append_text(&finding->method, method->name);
    takt_buffer_append_text(&finding->file, method->file);
    takt_buffer_text(&finding->method);
    takt_buffer_text(&finding->file);
    finding->line = method->line;
    finding->method_share = (double)bytecodes / (double)whole.bytecodes;
    finding->samples = samples;
}

takt_error takt_finding_name_method(takt_finding *finding, const takt_graph *graph,
                                    const takt_trace_reader *profile) {
    bool *is_chosen = calloc((size_t)graph->turns + 1, sizeof *is_chosen);
    if (!is_chosen)
        return takt_error_no_memory();
    for (uint32_t turn = finding->first_turn; turn && turn <= finding->last_turn; turn++)
        is_chosen[turn] = takt_finding_covers(finding, graph, turn);
    takt_call_tree tree = {0};
    takt_error error = takt_profile_of_turns(graph, profile, is_chosen, &tree);
    if (!error)
        take_method(finding, &tree, takt_trace_reader_summary(profile)->options.exact);
    takt_call_tree_free(&tree);
    free(is_chosen);
    return error;
}

void takt_finding_name_wait(takt_finding *finding, const char *site, double share) {
    const char *file = strrchr(site, '(');
    const char *line = file ? strrchr(file, ':') : NULL;
    if (!line)
        return;
    takt_buffer_append(&finding->method, site, (size_t)(file - site));
    takt_buffer_append(&finding->file, file + 1, (size_t)(line - file - 1));
    takt_buffer_text(&finding->method);
    takt_buffer_text(&finding->file);
    finding->line = (uint32_t)strtoul(line + 1, NULL, 10);
    finding->method_share = share;
    finding->samples = UINT64_MAX;
    finding->is_at_wait = true;
}

void takt_findings_free(takt_findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        takt_buffer_free(&findings->items[i].evidence);
        takt_buffer_free(&findings->items[i].method);
        takt_buffer_free(&findings->items[i].file);
    }
    findings->count = 0;
}
