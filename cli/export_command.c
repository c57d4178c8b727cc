/* takt export */
#include <string.h>
#include <unistd.h>

#include "analysis/common/trace_folder.h"
#include "analysis/export/export.h"
#include "base/quantity.h"
#include "cli/command.h"
#include "cli/destination.h"
#include "cli/masks.h"
#include "cli/speech.h"
#include "launch/launch.h"

enum {
    MOST_READABLE_ARROWS = 1000
};

/* N, N-M, N- or -M; `..` may stand for the dash. */
static takt_error read_range(const char *text, takt_arena *arena, takt_export_plan *plan) {
    const char *dots = strstr(text, "..");
    size_t length = dots ? (size_t)(dots - text) : strcspn(text, "-");
    const char *first = takt_arena_text(arena, text, length);
    const char *last = text[length] ? text + length + (dots ? 2 : 1) : first;
    if (!first)
        return takt_error_no_memory();
    if ((!*first && !*last) || (*first && !takt_parse_count(first, &plan->first_turn)) ||
        (*last && !takt_parse_count(last, &plan->last_turn)) || plan->first_turn == 0 ||
        plan->first_turn > plan->last_turn)
        return takt_error_new("--turns takes a range from 1, such as 100-250 or 100-, not '%s'",
                              text);
    return TAKT_OK;
}

static takt_error read_plan(takt_arguments *arguments, takt_export_plan *plan) {
    static const char *const FORMATS[] = {"jsonl", "perfetto", "sqlite", "mermaid", NULL};
    takt_arena *arena = &arguments->options.arena;
    unsigned format = TAKT_EXPORT_JSONL;
    takt_error error = takt_flag_choice(arguments, "format", FORMATS, &format);
    *plan = (takt_export_plan){.format = (takt_export_format)format,
                               .first_turn = 1,
                               .last_turn = UINT64_MAX,
                               .scratch_folder = takt_temporary_folder()};
    if (error)
        return error;
    bool is_binary = format == TAKT_EXPORT_PERFETTO || format == TAKT_EXPORT_SQLITE;
    if (is_binary && !takt_flag_value(arguments, "out") && isatty(STDOUT_FILENO))
        return takt_error_new("%s is not for terminals; give -o FILE", FORMATS[format]);

    takt_globs *actors = &plan->actors;
    while (takt_flag_at(arguments, "actor", actors->count))
        actors->count++;
    if (!(actors->items = takt_arena_alloc(arena, actors->count + 1, sizeof *actors->items)))
        return takt_error_no_memory();
    for (size_t i = 0; i < actors->count; i++)
        actors->items[i] = takt_flag_at(arguments, "actor", i);
    const char *range = takt_flag_value(arguments, "turns");
    return range ? read_range(range, arena, plan) : TAKT_OK;
}

static takt_error run_export(takt_arguments *arguments, int *status) {
    (void)status;
    const char *path = NULL;
    takt_export_plan plan;
    takt_export_result result = {0};
    takt_destination destination = {0};
    takt_error error = read_plan(arguments, &plan);
    if (!error)
        error = takt_one_trace_at(arguments->files[0], &arguments->options.arena, &path);
    if (!error)
        error = takt_destination_open(&destination, arguments);
    if (!error)
        error = takt_export(path, &plan, &destination.output, &result);
    if (!error && result.damage.size)
        takt_say("%s is not complete: it is %s", path, takt_buffer_text(&result.damage));
    if (!error && plan.format == TAKT_EXPORT_MERMAID && result.turns > MOST_READABLE_ARROWS)
        takt_say("%s turns are more than Mermaid draws by default; narrow them with --actor or "
                 "--turns",
                 takt_grouped(result.turns).text);
    takt_buffer_free(&result.damage);
    return takt_destination_close(&destination, error);
}

const takt_command TAKT_EXPORT = {
    .name = "export",
    .usage = "FILE --format perfetto|sqlite|jsonl|mermaid [-o OUT]",
    .summary = "Write a trace's turns for other tools.",
    .details = "Each turn becomes one slice, row, line or arrow.",
    .examples = "  takt export run.takt --format perfetto -o run.pftrace\n"
                "  takt export run.takt --format jsonl | jq 'select(.cost > 100000)'\n"
                "  takt export run.takt --format mermaid --actor '/user/*' --turns 100-150\n",
    .file_count = 1,
    .flags =
        (const takt_flag[]){
            {"format", "jsonl|perfetto|sqlite|mermaid", "of the events (default jsonl)"},
            {"actor", "GLOB", "only the turns of these paths or classes; repeatable"},
            {"turns", "FIRST-LAST", "only these turns; either end may be left out"},
            TAKT_MASK_FLAGS,
            TAKT_OUT_FLAG,
            {0},
        },
    .run = run_export,
};
