#include "cli/manual.h"

#include <string.h>

#include "base/option_table.h"
#include "cli/dispatch.h"
#include "ipc/verdict.h"

/* Appends text that roff prints as it is. */
static void append_plain(takt_buffer *page, const char *text) {
    for (; *text; text++) {
        bool starts_line = !page->failed && page->data[page->size - 1] == '\n';
        const char *escape = *text == '\\'                 ? "\\e"
                             : *text == '-'                ? "\\-"
                             : *text == '\''               ? "\\(aq"
                             : *text == '`'                ? "\\(ga"
                             : *text == '^'                ? "\\(ha"
                             : *text == '.' && starts_line ? "\\&."
                                                           : NULL;
        takt_buffer_append(page, escape ? escape : text, escape ? strlen(escape) : 1);
    }
}

static void append_between(takt_buffer *page, const char *before, const char *text,
                           const char *after) {
    takt_buffer_append_text(page, before);
    append_plain(page, text);
    takt_buffer_append_text(page, after);
}

static void append_entry(takt_buffer *page, const char *prefix, const char *joiner,
                         takt_flag entry) {
    append_between(page, ".TP\n\\fB", prefix, "");
    append_between(page, "", entry.name, "\\fR");
    if (entry.placeholder) {
        takt_buffer_append_text(page, joiner);
        append_between(page, "\\fI", entry.placeholder, "\\fR");
    }
    append_between(page, "\n", entry.help, "\n");
}

static void append_command(takt_buffer *page, const takt_command *command) {
    append_between(page, ".SS takt ", command->name, "\n");
    append_between(page, "\\fBtakt ", command->name, "\\fR ");
    append_between(page, "", command->usage, "\n");
    append_between(page, ".PP\n", command->summary, "\n");
    append_between(page, "", command->details, "\n");
    takt_flag flag;
    for (size_t position = 0; takt_command_next_flag(command, &position, &flag);)
        append_entry(page, strcmp(flag.name, "out") == 0 ? "-o, --" : "--", " ", flag);
    append_between(page, ".PP\nExamples:\n.PP\n.EX\n", command->examples, ".EE\n");
}

static void append_agent(takt_buffer *page) {
    takt_buffer_append_text(page, ".SH THE AGENT\n");
    append_between(page, "",
                   "The command loads the agent for you. To do without the command:", "\n");
    append_between(page, ".PP\n.EX\n",
                   "  java -agentpath:PREFIX/lib/libtakt.so=seed=7,profile -cp app.jar Main",
                   "\n.EE\n");
    for (size_t i = 0; i < TAKT_OPTION_COUNT; i++) {
        const takt_option_row *row = &TAKT_OPTION_TABLE[i];
        append_entry(page, "", "=", (takt_flag){row->name, row->placeholder, row->help});
    }
}

static void append_statuses(takt_buffer *page) {
    takt_buffer_printf(page,
                       ".SH EXIT STATUS\n"
                       "\\fBrecord\\fR, \\fBprofile\\fR and \\fBreplay\\fR exit as CMD does, with\n"
                       "%d+N for signal N. The others exit with 0, or with 1 for a finding.\n"
                       ".TP\n.B %d\nthe replay diverged from its trace\n"
                       ".TP\n.B %d\na serial run hung: someone waits, and nothing can run\n"
                       ".TP\n.B %d\ntakt failed, was used wrongly, or recorded nothing\n",
                       TAKT_EXIT_SIGNALLED, TAKT_EXIT_DIVERGED, TAKT_EXIT_HUNG, TAKT_EXIT_FAILED);
}

void takt_manual_write(takt_buffer *page) {
    takt_buffer_append_text(
        page, ".TH TAKT 1 \"\" \"takt " TAKT_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
              ".SH NAME\ntakt \\- record, replay and profile JVM programs\n"
              ".SH SYNOPSIS\n\\fBtakt\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR]...\n.br\n"
              "\\fBtakt\\fR [\\fICOMMAND\\fR] \\fB\\-\\-help\\fR\n.br\n"
              "\\fBtakt \\-\\-version\\fR\n"
              ".SH DESCRIPTION\n" TAKT_PURPOSE "\n"
              "CMD is any command that starts JVMs. Its standard input, output and signals pass\n"
              "through, and takt speaks on standard error.\n"
              ".SH COMMANDS\n");
    for (const takt_command *const *command = TAKT_COMMANDS; *command; command++)
        append_command(page, *command);
    append_agent(page);
    append_statuses(page);
    takt_buffer_append_text(
        page, ".SH ENVIRONMENT\n"
              ".TP\n.B JAVA_TOOL_OPTIONS\ntakt adds its agent to it for CMD, and keeps the rest\n"
              ".TP\n.B TMPDIR\nwhere takt keeps its temporary files\n"
              ".SH SEE ALSO\n\\fBjava\\fR(1), and the manual in PREFIX/share/doc/takt\n");
}
