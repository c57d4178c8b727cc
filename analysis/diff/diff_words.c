#include "analysis/diff/diff_words.h"

#include <math.h>
#include <string.h>

#include "analysis/report/report.h"
#include "base/source_spelling.h"

enum {
    MOST_FAILURES_OF_A_KIND = 10
};

const takt_kind_words TAKT_KIND_WORDS[TAKT_CHANGE_KIND_COUNT] = {
    [TAKT_CHANGE_TOTAL] = {"total", "Total", "total"},
    [TAKT_CHANGE_ACTOR_CLASS] = {"actor class", "Actor classes", "actor_class"},
    [TAKT_CHANGE_ACTOR] = {"actor", "Actors", "actor"},
    [TAKT_CHANGE_MESSAGE] = {"message", "Messages", "message"},
    [TAKT_CHANGE_METHOD] = {"method", "Methods", "method"},
    [TAKT_CHANGE_METHOD_TOTAL] = {"method with callees", "Methods with callees", "method_total"},
};

takt_digits takt_figure_words(const takt_diff *diff, double figure) {
    if (!diff->settings.per_turn || figure >= 1000)
        return takt_grouped(figure < 0x1p63 ? (uint64_t)(figure + 0.5) : INT64_MAX);
    takt_digits words;
    snprintf(words.text, sizeof words.text, "%.2f", figure);
    return words;
}

takt_digits takt_change_words(const takt_change *change) {
    double percent = 0;
    if (!takt_change_percent(change, &percent))
        return (takt_digits){"new"};
    if (takt_change_growth(change) == 0)
        return (takt_digits){"same"};
    if (change->figures[TAKT_NEW] == 0)
        return (takt_digits){"gone"};
    takt_digits words;
    snprintf(words.text, sizeof words.text, fabs(percent) < 0.01 ? "%+.1g%%" : "%+.2f%%", percent);
    return words;
}

const char *takt_change_mark(const takt_change *change) {
    if (change->fails)
        return "FAIL";
    double growth = fabs(takt_change_growth(change));
    return growth > 0 && growth <= change->noise ? "within noise" : "";
}

void takt_describe_gate(const takt_diff *diff, takt_buffer *text) {
    if (!diff->settings.has_gate)
        return;
    takt_buffer_printf(text, "%s: %zu of %zu counted figure%s grew by more than %g%%%s.",
                       diff->failure_count ? "Gate failed" : "Gate passed", diff->failure_count,
                       diff->gated_count, takt_plural(diff->gated_count),
                       diff->settings.max_increase, diff->settings.per_turn ? " a turn" : "");
}

/* The name that `--only` and the other formats use is the one that people will search for. */
static void describe_name(const char *label, const char *name, takt_quoter *quote,
                          takt_buffer *text) {
    quote(text, label);
    if (strcmp(label, name) == 0)
        return;
    takt_buffer_append_text(text, " [");
    quote(text, name);
    takt_buffer_append_text(text, "]");
}

static void describe_suspect(const takt_diff *diff, const takt_suspect *suspect, takt_quoter *quote,
                             takt_buffer *text) {
    takt_buffer words = {0};
    takt_buffer_append_text(text, suspect->growth > suspect->noise ? "in " : "perhaps in ");
    takt_source_frame_name(&words, suspect->method->name);
    describe_name(takt_buffer_text(&words), suspect->method->name, quote, text);
    words.size = 0;
    takt_append_place(&words, "", suspect->method);
    if (words.size) {
        takt_buffer_append_text(text, " at ");
        quote(text, takt_buffer_text(&words));
    }
    takt_buffer_printf(text, ": +%s", takt_figure_words(diff, suspect->growth).text);
    if (suspect->noise > 0)
        takt_buffer_printf(text, " ± %s, from samples",
                           takt_figure_words(diff, suspect->noise).text);
    takt_buffer_append_text(text, "\n");
    takt_buffer_free(&words);
}

static void describe_failure(const takt_diff *diff, const takt_change *change, takt_quoter *quote,
                             const char *inner_bullet, takt_buffer *text) {
    takt_buffer_append_text(text, TAKT_KIND_WORDS[change->kind].one);
    if (change->kind != TAKT_CHANGE_TOTAL) {
        takt_buffer_append_text(text, " ");
        describe_name(change->label, change->name, quote, text);
    }
    takt_buffer_printf(text, ": %s, from %s to %s\n", takt_change_words(change).text,
                       takt_figure_words(diff, change->figures[TAKT_OLD]).text,
                       takt_figure_words(diff, change->figures[TAKT_NEW]).text);
    const takt_suspects *suspects = &change->suspects;
    for (size_t i = 0; i < suspects->count; i++) {
        takt_buffer_append_text(text, inner_bullet);
        describe_suspect(diff, &suspects->items[i], quote, text);
    }
    bool is_certain = suspects->count && suspects->items[0].growth > suspects->items[0].noise;
    if (change->kind <= TAKT_CHANGE_ACTOR_CLASS && !is_certain && !diff->methods_are_counted)
        takt_buffer_printf(text, "%sthe samples do not settle which method; --exact runs would\n",
                           inner_bullet);
}

void takt_describe_failures(const takt_diff *diff, takt_quoter *quote, const char *bullet,
                            const char *inner_bullet, takt_buffer *text) {
    size_t told[TAKT_CHANGE_KIND_COUNT] = {0};
    size_t untold = 0;
    for (size_t i = 0; i < diff->change_count; i++) {
        const takt_change *change = &diff->changes[i];
        if (!change->fails)
            continue;
        if (told[change->kind]++ >= MOST_FAILURES_OF_A_KIND) {
            untold++;
            continue;
        }
        takt_buffer_append_text(text, bullet);
        describe_failure(diff, change, quote, inner_bullet, text);
    }
    if (untold)
        takt_buffer_printf(text, "%sand %zu more\n", bullet, untold);
}
