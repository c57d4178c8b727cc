/* takt merge */
#include <string.h>

#include "analysis/common/output.h"
#include "analysis/merge/merge.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/destination.h"
#include "cli/masks.h"
#include "cli/speech.h"
#include "ipc/masker.h"
#include "ipc/trace_reader.h"

static takt_error list_traces(takt_arguments *arguments, takt_buffer *paths) {
    const char *const *given = (const char *const *)arguments->more_files.data;
    takt_error error = TAKT_OK;
    for (size_t i = 0; i <= arguments->more_files.size / sizeof *given && !error; i++) {
        takt_paths found = {0};
        error = takt_traces_at(i ? given[i - 1] : arguments->files[0], &arguments->options.arena,
                               &found);
        takt_buffer_append(paths, found.items, found.count * sizeof *found.items);
    }
    return error || !paths->failed ? error : takt_error_no_memory();
}

/* A message that one program masks is as secret in the others. */
static takt_error share_masks(takt_paths traces) {
    takt_error error = TAKT_OK;
    for (size_t i = 0; i < traces.count && !error; i++) {
        takt_trace_reader *reader = NULL;
        takt_error_free(takt_trace_reader_open(traces.items[i], &reader));
        if (reader)
            error = takt_masking_add(takt_trace_reader_summary(reader)->options.mask);
        takt_trace_reader_free(reader);
    }
    return error;
}

static void say_result(takt_merge_result *result, const char *out) {
    for (const char *line = takt_buffer_text(&result->remarks); *line;
         line = strchr(line, '\n') + 1)
        takt_say("%.*s", (int)strcspn(line, "\n"), line);
    takt_say("remote messages: %s matched, %s with no receipt, %s with no send",
             takt_grouped(result->matched).text, takt_grouped(result->unreceived).text,
             takt_grouped(result->unsent).text);
    takt_buffer word = {0};
    takt_text_append_shell(&word, out);
    takt_say("wrote %s turn%s of %zu trace%s; next: takt why %s", takt_grouped(result->turns).text,
             takt_plural(result->turns), result->traces, takt_plural(result->traces),
             takt_buffer_text(&word));
    takt_buffer_free(&word);
}

static takt_error run_merge(takt_arguments *arguments, int *status) {
    (void)status;
    const char *out = takt_flag_value(arguments, "out");
    if (!out)
        return takt_error_new("-o is missing; usage: takt merge %s", arguments->command->usage);
    takt_remove_on_signals(NULL);
    takt_buffer paths = {0};
    takt_merge_result result = {0};
    takt_error error = list_traces(arguments, &paths);
    takt_paths traces = {(const char **)paths.data, paths.size / sizeof(char *)};
    if (!error && !(error = share_masks(traces)))
        error = takt_merge(traces, out, &result);
    if (!error)
        say_result(&result, out);
    takt_buffer_free(&result.remarks);
    takt_buffer_free(&paths);
    return error;
}

const takt_command TAKT_MERGE = {
    .name = "merge",
    .usage = "FILE... -o OUT",
    .summary = "Make one causally ordered trace from those of several JVMs.",
    .details = "Matches the messages that they exchanged over Artery, and aligns their clocks by\n"
               "those. FILE may be a folder. The result can be read, but not replayed.",
    .examples = "  takt merge front.takt back.takt -o all.takt\n",
    .file_count = 1,
    .takes_more_files = true,
    .flags =
        (const takt_flag[]){
            TAKT_MASK_FLAGS,
            {"out", "OUT", "the trace to write"},
            {0},
        },
    .run = run_merge,
};
