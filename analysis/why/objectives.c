#include "analysis/why/objectives.h"

#include <stdlib.h>

#include "analysis/common/output.h"
#include "analysis/graph/responses.h"
#include "base/source_spelling.h"
#include "ipc/ask_timeout.h"

typedef struct inspection {
    takt_graph *graph;
    bool *matches; /* by name or by owner */
    takt_breach breach;
    bool may_match_nothing;
} inspection;

static void note(takt_breach *breach, uint64_t value, uint64_t turn, uint32_t owner) {
    if (value <= breach->objective->limit)
        return;
    breach->times++;
    if (value > breach->worst)
        *breach =
            (takt_breach){breach->objective, breach->times, value, (uint32_t)turn, owner, false};
}

static bool check_response(void *context, const takt_response *response) {
    inspection *check = context;
    const takt_node *request = &check->graph->nodes[response->request];
    if (check->matches[request->message])
        note(&check->breach,
             check->breach.objective->kind == TAKT_REPLY_COST
                 ? response->cost
                 : response->waiting_ns + response->running_ns + response->timers_ns,
             response->request, request->owner);
    return true;
}

static void check_timeouts(inspection *check) {
    const takt_trace_summary *run = check->graph->run;
    for (size_t i = 0; i < run->note_count; i++) {
        const takt_note *failure = &run->notes[i];
        uint64_t waited_ns = takt_ask_timeout_breach(failure, check->breach.objective);
        if (waited_ns) /* A reply would have taken longer than that. */
            note(&check->breach, waited_ns + 1, failure->turn, 0);
    }
    check->breach.is_unanswered = check->breach.times > 0;
}

static takt_error check_replies(inspection *check) {
    const takt_graph *graph = check->graph;
    const takt_objective *objective = check->breach.objective;
    if (objective->kind == TAKT_REPLY_COST && !graph->run->options.profile)
        return takt_error_new("an objective in bytecodes needs a profile; give the program's "
                              "command after --");
    bool has_matched = false;
    for (takt_name name = 1; name <= graph->run->name_count; name++)
        has_matched |= check->matches[name] = takt_name_matches(
            objective->subject, takt_history_name(&graph->history, name), takt_source_class_name);
    if (!has_matched && !check->may_match_nothing)
        return takt_error_new("no class of message matches '%s'", objective->subject);
    takt_timing clock;
    takt_error error = takt_timing_of_clock(&clock, graph);
    if (!error)
        error = takt_visit_responses(&clock, check_response, check);
    takt_timing_free(&clock);
    if (!check->breach.times)
        check_timeouts(check);
    return error;
}

static takt_error check_mailboxes(inspection *check) {
    takt_history *history = &check->graph->history;
    takt_turn_walk walk = {.history = history};
    takt_turn turn;
    takt_error error =
        takt_history_match(history, check->breach.objective->subject, check->matches);
    if (error && check->may_match_nothing) {
        takt_error_free(error);
        return TAKT_OK;
    }
    while (!error && !(error = takt_turn_walk_next(&walk, &turn)) && turn.step) {
        for (uint32_t i = 0; i < turn.step->effect_count; i++) {
            const takt_effect *effect = &turn.step->effects[i];
            uint32_t receiver = takt_numbering_find(&history->owners.ids, effect->target);
            if (effect->kind == TAKT_EFFECT_SEND && check->matches[receiver])
                note(&check->breach, takt_scene_find(&walk.scene, receiver)->pending, turn.number,
                     receiver);
        }
    }
    takt_turn_walk_free(&walk);
    return error;
}

takt_error takt_objectives_check(const takt_objectives *objectives, takt_graph *graph,
                                 takt_buffer *breaches) {
    takt_error error = TAKT_OK;
    for (size_t i = 0; i < objectives->count && !error; i++) {
        inspection check = {
            graph,
            calloc((size_t)graph->owners + graph->run->name_count + 1, sizeof(bool)),
            {.objective = &objectives->items[i]},
            objectives->may_match_nothing};
        if (!check.matches)
            return takt_error_no_memory();
        error = objectives->items[i].kind == TAKT_MAILBOX_DEPTH ? check_mailboxes(&check)
                                                                : check_replies(&check);
        error = takt_error_wrap(error, "objective %zu", i + 1);
        if (check.breach.times)
            takt_buffer_append(breaches, &check.breach, sizeof check.breach);
        free(check.matches);
    }
    return error || !breaches->failed ? error : takt_error_no_memory();
}

void takt_describe_breach(const takt_breach *breach, const takt_graph *graph, takt_buffer *text) {
    const takt_objective *objective = breach->objective;
    const char *path = takt_graph_path(graph, breach->owner);
    if (objective->kind == TAKT_MAILBOX_DEPTH) {
        takt_buffer_printf(text,
                           "the mailbox of %s reaches %s at turn %u, and should stay under %s",
                           path, takt_grouped(breach->worst).text, breach->turn,
                           takt_grouped(objective->limit + 1).text);
        return;
    }
    if (breach->is_unanswered) {
        takt_buffer_printf(
            text, "%s ask%s of %s got no reply within %s; the worst timed out at turn %u, after %s",
            takt_grouped(breach->times).text, takt_plural(breach->times), objective->subject,
            takt_rounded_time(objective->limit).text, breach->turn,
            takt_rounded_time(breach->worst).text);
        return;
    }
    bool is_cost = objective->kind == TAKT_REPLY_COST;
    takt_digits (*spell)(uint64_t) = is_cost ? takt_grouped : takt_rounded_time;
    takt_buffer_printf(text, "%s repl%s to %s took over %s%s; the worst, from %s at turn %u, %s",
                       takt_grouped(breach->times).text, breach->times == 1 ? "y" : "ies",
                       objective->subject, spell(objective->limit).text,
                       is_cost ? " bytecodes" : "", path, breach->turn, spell(breach->worst).text);
}
