#include "analysis/diff/diff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/glob.h"
#include "base/source_spelling.h"

/* A figure that grew by exactly the limit passes, however the limit rounds. */
static const double ROUNDING = 1e-12;

typedef struct matcher {
    takt_diff *diff;
    takt_text_numbering names[TAKT_CHANGE_KIND_COUNT];
    takt_numbering rows; /* by kind and name */
} matcher;

static bool only_matches(takt_globs only, const char *name) {
    for (size_t i = 0; i < only.count; i++)
        if ((*only.items[i] == '/') == (*name == '/') &&
            takt_glob_matches(only.items[i], name, strlen(name)))
            return true;
    return false;
}

static const char *label_of(takt_diff *diff, takt_change_kind kind, const char *name) {
    takt_buffer label = {0};
    if (kind >= TAKT_CHANGE_METHOD)
        takt_source_frame_name(&label, name);
    else if (kind == TAKT_CHANGE_ACTOR_CLASS || kind == TAKT_CHANGE_MESSAGE)
        takt_source_class_name(&label, name);
    char *kept = label.size ? takt_arena_text(&diff->arena, (char *)label.data, label.size) : NULL;
    takt_buffer_free(&label);
    return kept ? kept : name;
}

static void add(matcher *match, int side, takt_change_kind kind, const char *name, takt_cost cost,
                uint64_t turns) {
    takt_diff *diff = match->diff;
    uint32_t number = takt_text_numbering_add(&match->names[kind], name, strlen(name));
    uint32_t row = number ? takt_numbering_add(&match->rows, (uint64_t)kind << 32 | number) : 0;
    takt_change *change = row ? takt_array_at(&diff->rows, row - 1, sizeof *change) : NULL;
    diff->rows.failed |= !change;
    if (!change)
        return;
    if (!change->name)
        *change = (takt_change){.kind = kind, .name = name, .label = label_of(diff, kind, name)};
    takt_cost_add(&change->costs[side], cost);
    change->turns[side] += turns;
}

static void add_classes(matcher *match, int side, takt_change_kind kind,
                        const takt_class_cost *classes, size_t count) {
    for (size_t i = 0; i < count; i++)
        add(match, side, kind, classes[i].name, (takt_cost){.bytecodes = classes[i].bytecodes},
            classes[i].turns);
}

static bool is_named(takt_diff *diff, takt_change_kind kind, const char *name) {
    takt_globs only = diff->settings.only;
    return only.count &&
           (only_matches(only, name) || only_matches(only, label_of(diff, kind, name)));
}

static void add_side(matcher *match, int side) {
    takt_diff *diff = match->diff;
    const takt_profile *profile = diff->profiles[side];
    uint64_t turns = profile->run.turns;
    add(match, side, TAKT_CHANGE_TOTAL, "total", (takt_cost){.bytecodes = profile->run.bytecodes},
        turns);
    add_classes(match, side, TAKT_CHANGE_ACTOR_CLASS, profile->actor_classes,
                profile->actor_class_count);
    add_classes(match, side, TAKT_CHANGE_MESSAGE, profile->messages, profile->message_count);
    for (size_t i = 0; i < profile->actor_count; i++) {
        const takt_actor_cost *actor = &profile->actors[i];
        if (is_named(diff, TAKT_CHANGE_ACTOR, actor->path))
            add(match, side, TAKT_CHANGE_ACTOR, actor->path,
                (takt_cost){.bytecodes = actor->bytecodes}, actor->turns);
    }
    for (size_t i = 0; i < profile->method_count; i++) {
        const takt_method *method = &profile->methods[i];
        if (method->self.bytecodes)
            add(match, side, TAKT_CHANGE_METHOD, method->name, method->self, turns);
        if (diff->methods_are_counted && is_named(diff, TAKT_CHANGE_METHOD_TOTAL, method->name))
            add(match, side, TAKT_CHANGE_METHOD_TOTAL, method->name, method->total, turns);
    }
}

static double divisor_of(const takt_diff *diff, uint64_t turns) {
    return diff->settings.per_turn && turns ? (double)turns : 1;
}

static bool is_too_expensive(const takt_diff *diff, const takt_change *change) {
    double growth = takt_change_growth(change);
    double base = change->figures[TAKT_OLD];
    if (change->costs[TAKT_OLD].bytecodes == 0) {
        const takt_trace_summary *old_run = &diff->profiles[TAKT_OLD]->run;
        growth = (double)change->costs[TAKT_NEW].bytecodes /
                 divisor_of(diff, diff->profiles[TAKT_NEW]->run.turns);
        base = (double)old_run->bytecodes / divisor_of(diff, old_run->turns);
    }
    return growth * 100 > diff->settings.max_increase * base * (1 + ROUNDING);
}

static takt_error judge(takt_diff *diff, takt_change *change) {
    double divisors[2];
    for (int side = 0; side < 2; side++) {
        divisors[side] = divisor_of(diff, change->turns[side]);
        change->figures[side] = (double)change->costs[side].bytecodes / divisors[side];
    }
    if (change->kind == TAKT_CHANGE_METHOD)
        change->noise = takt_growth_noise(diff->profiles, change->costs, divisors);
    takt_globs only = diff->settings.only;
    change->is_gated =
        diff->settings.has_gate &&
        (change->kind < TAKT_CHANGE_METHOD || diff->methods_are_counted) &&
        (!only.count || only_matches(only, change->name) || only_matches(only, change->label));
    change->fails = change->is_gated && is_too_expensive(diff, change);
    diff->gated_count += change->is_gated;
    diff->failure_count += change->fails;
    if (!change->fails || change->kind > TAKT_CHANGE_ACTOR_CLASS)
        return TAKT_OK;
    return takt_find_suspects(diff->profiles, divisors,
                              change->kind == TAKT_CHANGE_TOTAL ? NULL : change->name,
                              &change->suspects);
}

static int by_importance(const void *a, const void *b) {
    const takt_change *left = a;
    const takt_change *right = b;
    double left_size = fabs(takt_change_growth(left));
    double right_size = fabs(takt_change_growth(right));
    int order = -takt_descending(left->kind, right->kind);
    order = order ? order : takt_descending(left->fails, right->fails);
    order = order ? order : (left_size < right_size) - (left_size > right_size);
    return order ? order : strcmp(left->name, right->name);
}

/* Consumes `reason`, which says why the counts do not compare. */
static takt_error refuse_unless_forced(takt_diff *diff, takt_error reason) {
    takt_error error = TAKT_OK;
    if (diff->settings.force)
        takt_buffer_printf(&diff->doubts, "Forced: %s.\n", takt_error_text(reason));
    else
        error = takt_error_new("%s; --force compares them anyway", takt_error_text(reason));
    takt_error_free(reason);
    return error;
}

static takt_error check_side(takt_diff *diff, const takt_profile *profile) {
    const takt_trace_summary *run = &profile->run;
    if (!run->options.profile)
        return takt_error_new("%s holds no profile; takt replay with -o makes one from it",
                              profile->path);
    for (size_t i = 0; i < run->note_count; i++) {
        if (run->notes[i].type != TAKT_NOTE_UNCONTROLLED)
            continue;
        takt_buffer_printf(&diff->doubts, "The counts of %s may not repeat (uncontrolled: %s).\n",
                           profile->path, run->notes[i].kind);
        break;
    }
    if (run->options.mode == TAKT_MODE_RECORD && run->options.scope != TAKT_SCOPE_APP)
        takt_buffer_printf(&diff->doubts, "The counts of %s may not repeat (a parallel run).\n",
                           profile->path);
    if (!run->complete || run->end.reason == TAKT_END_HANG || run->end.reason == TAKT_END_DIVERGED)
        return refuse_unless_forced(diff,
                                    takt_error_new("%s does not hold a whole run", profile->path));
    return TAKT_OK;
}

static size_t count_uncounted(const takt_trace_summary *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->note_count; i++) {
        const takt_note *note = &run->notes[i];
        count += note->type == TAKT_NOTE_UNCONTROLLED &&
                 (strcmp(note->kind, "uncounted") == 0 || strcmp(note->kind, "unrewritten") == 0);
    }
    return count;
}

static takt_error check_comparable(takt_diff *diff) {
    const takt_profile *old_profile = diff->profiles[TAKT_OLD];
    const takt_profile *new_profile = diff->profiles[TAKT_NEW];
    const takt_trace_summary *old_run = &old_profile->run;
    const takt_trace_summary *new_run = &new_profile->run;
    takt_buffer difference = {0};
    takt_error error = check_side(diff, old_profile);
    if (!error)
        error = check_side(diff, new_profile);
    if (!error && takt_runs_differ(old_run, new_run, &difference))
        error = refuse_unless_forced(diff, takt_error_new("%s and %s have different %s",
                                                          old_profile->path, new_profile->path,
                                                          takt_buffer_text(&difference)));
    takt_buffer_free(&difference);
    /* A method that grows too large to count would otherwise pass for one that got cheaper. */
    if (!error && diff->settings.has_gate && count_uncounted(new_run) > count_uncounted(old_run))
        error = refuse_unless_forced(
            diff, takt_error_new("%s leaves out code that %s counts, which takt info names",
                                 new_profile->path, old_profile->path));
    if (!error && diff->settings.per_turn && !old_run->turns != !new_run->turns)
        return takt_error_new("--per-turn needs turns on both sides, and %s has none",
                              old_run->turns ? new_profile->path : old_profile->path);

    if (old_run->turns != new_run->turns && !diff->settings.per_turn)
        takt_buffer_printf(&diff->doubts,
                           "The runs had %s and %s turns; --per-turn compares the cost of one.\n",
                           takt_grouped(old_run->turns).text, takt_grouped(new_run->turns).text);
    if (old_run->options.exact != new_run->options.exact)
        takt_buffer_append_text(&diff->doubts,
                                "Only one run is exact, so methods are not gated.\n");
    if (old_run->end.status != new_run->end.status && old_run->end.status >= 0 &&
        new_run->end.status >= 0)
        takt_buffer_printf(&diff->doubts, "The programs exited with status %d and %d.\n",
                           old_run->end.status, new_run->end.status);
    return error;
}

/* A glob with a slip in it would make a gate that cannot fail. */
static takt_error check_only(const takt_diff *diff) {
    for (size_t i = 0; i < diff->settings.only.count; i++) {
        takt_globs glob = {diff->settings.only.items + i, 1};
        bool matches = false;
        for (size_t at = 0; !matches && at < diff->change_count; at++) {
            const takt_change *change = &diff->changes[at];
            matches = change->is_gated &&
                      (only_matches(glob, change->name) || only_matches(glob, change->label));
        }
        if (!matches)
            return takt_error_new("--only '%s' matches no actor, message%s", *glob.items,
                                  diff->methods_are_counted
                                      ? " or method"
                                      : " or other counted figure; methods need --exact runs");
    }
    return TAKT_OK;
}

takt_error takt_diff_compute(takt_diff *diff, const takt_profile *old_profile,
                             const takt_profile *new_profile, takt_diff_settings settings) {
    *diff = (takt_diff){
        .profiles = {old_profile, new_profile},
        .settings = settings,
        .methods_are_counted = old_profile->run.options.exact && new_profile->run.options.exact,
    };
    takt_error error = check_comparable(diff);
    if (error)
        return error;

    matcher match = {.diff = diff};
    add_side(&match, TAKT_OLD);
    add_side(&match, TAKT_NEW);
    for (size_t kind = 0; kind < TAKT_CHANGE_KIND_COUNT; kind++)
        takt_text_numbering_free(&match.names[kind]);
    takt_numbering_free(&match.rows);
    takt_buffer_text(&diff->doubts);
    if (diff->rows.failed || diff->doubts.failed)
        return takt_error_no_memory();

    diff->changes = (takt_change *)diff->rows.data;
    diff->change_count = diff->rows.size / sizeof *diff->changes;
    for (size_t i = 0; i < diff->change_count && !error; i++)
        error = judge(diff, &diff->changes[i]);
    qsort(diff->changes, diff->change_count, sizeof *diff->changes, by_importance);
    return error || !settings.has_gate ? error : check_only(diff);
}

void takt_diff_free(takt_diff *diff) {
    takt_buffer_free(&diff->doubts);
    takt_buffer_free(&diff->rows);
    takt_arena_free(&diff->arena);
    *diff = (takt_diff){0};
}

bool takt_change_percent(const takt_change *change, double *percent) {
    double base = change->figures[TAKT_OLD];
    *percent = base > 0 ? 100 * takt_change_growth(change) / base : 0;
    return base > 0 || change->figures[TAKT_NEW] <= 0;
}
