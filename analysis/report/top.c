#include "analysis/report/top.h"

#include <inttypes.h>
#include <string.h>

#include "base/source_spelling.h"
#include "base/text.h"

enum {
    FIGURES_WIDTH = 52,
    BYTECODES_WIDTH = 14,
    NARROWEST_NAME = 12
};

typedef enum subject {
    ACTORS,
    CLASSES,
    MESSAGES
} subject;

typedef struct table {
    const char *key, *title;
    subject of;
    Takt__Live__Load *const *rows;
    size_t count;
} table;

/* The end of a name tells more than its start. */
static void append_end(takt_buffer *text, const char *name, size_t width) {
    takt_buffer safe = {0};
    takt_text_append_terminal(&safe, name);
    const char *rest = takt_buffer_text(&safe);
    size_t length = takt_text_width(rest);
    if (length > width) {
        takt_buffer_append_text(text, "...");
        for (size_t cut = length - width + 3; cut; cut -= (*rest & 0xc0) != 0x80)
            rest++;
    }
    takt_buffer_printf(text, "%s\n", rest);
    takt_buffer_free(&safe);
}

static void write_row(const Takt__Live__Load *row, subject of, bool has_costs, size_t name_width,
                      takt_buffer *text) {
    takt_buffer_printf(text, "%11s %6.1f%% %10s %10s %9s ", takt_grouped(row->turns).text,
                       (double)row->busy_ns / 1e7, takt_rounded_time(row->mean_wait_ns).text,
                       takt_rounded_time(row->longest_wait_ns).text,
                       of == MESSAGES ? "" : takt_grouped(row->depth).text);
    if (has_costs)
        takt_buffer_printf(text, "%*s ", BYTECODES_WIDTH - 1, takt_grouped(row->bytecodes).text);
    takt_buffer name = {0};
    if (of == ACTORS)
        takt_buffer_append_text(&name, row->path);
    else if (*row->class_name)
        takt_source_class_name(&name, row->class_name);
    else
        takt_buffer_append_text(&name, "tasks and timers");
    if (of == CLASSES && row->actors > 1)
        takt_buffer_printf(&name, " (%s)", takt_grouped(row->actors).text);
    append_end(text, takt_buffer_text(&name), name_width);
    takt_buffer_free(&name);
}

static void write_table(const table *shown, bool has_costs, size_t width, takt_buffer *text) {
    size_t figures = FIGURES_WIDTH + (has_costs ? BYTECODES_WIDTH : 0);
    size_t name_width = width > figures + NARROWEST_NAME ? width - figures : SIZE_MAX;
    takt_buffer_printf(text, "\n%11s %7s %10s %10s %9s %s%s\n", "turns/s", "busy", "mean wait",
                       "longest", shown->of == MESSAGES ? "" : "mailbox",
                       has_costs ? "  bytecodes/s " : "", shown->title);
    for (size_t i = 0; i < shown->count; i++)
        write_row(shown->rows[i], shown->of, has_costs, name_width, text);
}

static void write_json_table(const table *shown, takt_buffer *text) {
    takt_buffer_printf(text, ", \"%s\": [", shown->key);
    for (size_t i = 0; i < shown->count; i++) {
        const Takt__Live__Load *row = shown->rows[i];
        takt_json_member(text, i ? ", {" : "{", "class", row->class_name);
        if (shown->of == ACTORS)
            takt_json_member(text, ", ", "path", row->path);
        if (shown->of == CLASSES)
            takt_buffer_printf(text, ", \"actors\": %" PRIu64, row->actors);
        if (shown->of != MESSAGES)
            takt_buffer_printf(text, ", \"mailbox\": %" PRIu64, row->depth);
        takt_buffer_printf(
            text,
            ", \"turns\": %" PRIu64 ", \"busy_ns\": %" PRIu64 ", \"bytecodes\": %" PRIu64
            ", \"mean_wait_ns\": %" PRIu64 ", \"longest_wait_ns\": %" PRIu64 "}",
            row->turns, row->busy_ns, row->bytecodes, row->mean_wait_ns, row->longest_wait_ns);
    }
    takt_buffer_append_text(text, "]");
}

void takt_top_write(const Takt__Live__Top *top, const Takt__Live__Hello *program,
                    const takt_top_style *style, takt_buffer *text) {
    const table tables[] = {
        {"actors", "busiest actors", ACTORS, top->actors, top->n_actors},
        {"mailboxes", "deepest mailboxes", ACTORS, top->mailboxes, top->n_mailboxes},
        {"classes", "actor classes", CLASSES, top->classes, top->n_classes},
        {"messages", "message classes", MESSAGES, top->messages, top->n_messages},
    };
    if (style->is_json) {
        takt_buffer_printf(text,
                           "{\"schema\": 1, \"pid\": %" PRIu32 ", \"second\": %" PRIu64
                           ", \"depths_complete\": %s",
                           program->pid, top->second, takt_json_truth(!top->has_lost_count));
        for (size_t i = 0; i < TAKT_COUNT(tables); i++)
            write_json_table(&tables[i], text);
        takt_buffer_append_text(text, "}\n");
        return;
    }
    takt_buffer_printf(text, "%sJVM %" PRIu32 ", second %s%s\n",
                       style->is_screen ? "\033[H\033[J" : "", program->pid,
                       takt_grouped(top->second).text,
                       top->has_lost_count ? "; mailboxes may be deeper than shown" : "");
    for (size_t i = 0; i < TAKT_COUNT(tables); i++)
        write_table(&tables[i], program->profile, style->width, text);
}
