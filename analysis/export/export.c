#include "analysis/export/export_formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/source_spelling.h"

bool takt_exporter_wants(const takt_exporter *exporter, uint64_t turn, uint32_t owner) {
    return turn && turn >= exporter->plan->first_turn && turn <= exporter->plan->last_turn &&
           exporter->is_chosen[owner];
}

bool takt_exporter_next(takt_exporter *exporter, takt_turn *turn) {
    while (!exporter->error && takt_output_drain(exporter->output) &&
           !(exporter->error = takt_turn_walk_next(&exporter->walk, turn)) && turn->step &&
           turn->number <= exporter->plan->last_turn) {
        /* The file may have changed since the graph was read. */
        if (exporter->graph.nodes && turn->number > exporter->graph.turns)
            return false;
        if (takt_exporter_wants(exporter, turn->number, turn->owner)) {
            exporter->turns++;
            return true;
        }
    }
    return false;
}

uint32_t takt_exporter_owner(const takt_exporter *exporter, takt_id id) {
    return takt_numbering_find(&exporter->history->owners.ids, id);
}

const char *takt_exporter_name(const takt_exporter *exporter, takt_name name) {
    return takt_history_name(exporter->history, name);
}

void takt_exporter_label(const takt_exporter *exporter, const takt_turn *turn, takt_buffer *label) {
    const char *name = takt_exporter_name(exporter, turn->message);
    const char *dot = strrchr(name, '.');
    label->size = 0;
    takt_source_class_name(label, dot && dot[1] ? dot + 1 : name);
    if (!label->size)
        takt_buffer_append_text(label, takt_step_kind_name(turn->step->kind));
}

static takt_error choose(takt_exporter *exporter) {
    const takt_export_plan *plan = exporter->plan;
    size_t count = (size_t)exporter->history->owners.ids.count + 1;
    if (!(exporter->is_chosen = malloc(count)))
        return takt_error_no_memory();
    memset(exporter->is_chosen, !plan->actors.count, count);
    if (plan->first_turn > 1 && plan->first_turn > exporter->history->last_turn)
        return takt_error_new("there is no turn %" PRIu64 "; the last is %" PRIu64,
                              plan->first_turn, exporter->history->last_turn);
    takt_error error = TAKT_OK;
    for (size_t i = 0; i < plan->actors.count && !error; i++)
        error = takt_history_match(exporter->history, plan->actors.items[i], exporter->is_chosen);
    return error;
}

static takt_error load_graph(takt_exporter *exporter, const char *path) {
    takt_graph *graph = &exporter->graph;
    takt_timing timing = {0};
    takt_error error = takt_graph_load(graph, path);
    if (!error)
        error = takt_timing_compute(&timing, graph, (takt_scale){.unit = takt_graph_unit(graph)});
    if (!error && (!(exporter->slack = takt_slack(&timing)) ||
                   !(exporter->is_critical = takt_critical_path(&timing))))
        error = takt_error_no_memory();
    takt_timing_free(&timing);
    return error ? error : takt_timing_of_clock(&exporter->clock, graph);
}

takt_error takt_export(const char *path, const takt_export_plan *plan, takt_output *output,
                       takt_export_result *result) {
    static void (*const WRITERS[])(takt_exporter *) = {
        [TAKT_EXPORT_JSONL] = takt_export_jsonl,
        [TAKT_EXPORT_PERFETTO] = takt_export_perfetto,
        [TAKT_EXPORT_SQLITE] = takt_export_sqlite,
        [TAKT_EXPORT_MERMAID] = takt_export_mermaid,
    };
    takt_exporter exporter = {.plan = plan, .output = output};
    exporter.walk.history = exporter.history = &exporter.graph.history;
    bool needs_graph = plan->format == TAKT_EXPORT_PERFETTO || plan->format == TAKT_EXPORT_SQLITE;
    exporter.error =
        needs_graph ? load_graph(&exporter, path) : takt_history_open_turns(exporter.history, path);
    if (!exporter.error)
        exporter.error = choose(&exporter);
    *result = (takt_export_result){0};
    if (!exporter.error) {
        WRITERS[plan->format](&exporter);
        result->turns = exporter.turns;
        takt_buffer_append_text(&result->damage,
                                takt_trace_reader_summary(exporter.history->reader)->damage);
    }
    takt_turn_walk_free(&exporter.walk);
    free(exporter.is_chosen);
    free(exporter.slack);
    free(exporter.is_critical);
    takt_timing_free(&exporter.clock);
    takt_graph_free(&exporter.graph);
    return exporter.error;
}
