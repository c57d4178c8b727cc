/* What got more expensive between two profiles, and whether it passes a gate.
 *
 * The gate looks only at counted figures: the total, each actor class, each message class, and
 * each method's self cost when both runs are exact. A figure fails if it grew by more than the
 * limit. One that is new has no percentage, and fails if it exceeds that share of the old total.
 *
 * Threads: no lock. Memory: a diff borrows both profiles and the settings' globs. */
#ifndef TAKT_ANALYSIS_DIFF_DIFF_H
#define TAKT_ANALYSIS_DIFF_DIFF_H

#include "analysis/common/output.h"
#include "analysis/diff/suspects.h"
#include "analysis/profile/profile.h"

typedef struct takt_diff_settings {
    bool has_gate;
    double max_increase; /* percent */
    bool per_turn;
    bool force;
    /* Narrows the gate to the figures that these match. Naming a method also gates its cost with
     * its callees, and a glob that starts with a slash gates actors by path. */
    takt_globs only;
} takt_diff_settings;

typedef enum takt_change_kind {
    TAKT_CHANGE_TOTAL,
    TAKT_CHANGE_ACTOR_CLASS,
    TAKT_CHANGE_ACTOR,
    TAKT_CHANGE_MESSAGE,
    TAKT_CHANGE_METHOD,
    TAKT_CHANGE_METHOD_TOTAL,
    TAKT_CHANGE_KIND_COUNT,
} takt_change_kind;

enum {
    TAKT_OLD,
    TAKT_NEW
};

typedef struct takt_change {
    takt_change_kind kind;
    const char *name;
    const char *label; /* as its author wrote it */
    takt_cost costs[2];
    uint64_t turns[2];
    double figures[2]; /* what is compared: bytecodes, or bytecodes a turn */
    double noise;      /* of their difference; 0 if both were counted */
    bool is_gated;
    bool fails;
    takt_suspects suspects; /* for a failing total or actor class */
} takt_change;

typedef struct takt_diff {
    const takt_profile *profiles[2];
    takt_diff_settings settings;
    bool methods_are_counted;
    takt_change *changes; /* by kind; failures first, then the largest difference */
    size_t change_count;
    size_t gated_count;
    size_t failure_count;
    takt_buffer doubts; /* one a line */
    takt_buffer rows;
    takt_arena arena;
} takt_diff;

/* Refuses runs whose counts do not compare, unless forced, and a gate that matches nothing.
 * Whether or not it succeeds, end with takt_diff_free. */
takt_error takt_diff_compute(takt_diff *diff, const takt_profile *old_profile,
                             const takt_profile *new_profile, takt_diff_settings settings);
void takt_diff_free(takt_diff *diff);

static inline double takt_change_growth(const takt_change *change) {
    return change->figures[TAKT_NEW] - change->figures[TAKT_OLD];
}

/* In percent. False if the old figure is 0 and the new one is not. */
bool takt_change_percent(const takt_change *change, double *percent);

void takt_diff_text(const takt_diff *diff, takt_output *output);
void takt_diff_markdown(const takt_diff *diff, takt_output *output);
void takt_diff_json(const takt_diff *diff, takt_output *output);
void takt_diff_html(const takt_diff *diff, takt_output *output);

#endif
