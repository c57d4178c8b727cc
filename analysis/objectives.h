/* What the user wants of a run, from the "objectives" of a config file, and where a run fell short.
 *
 * Memory: a zeroed list is empty and ready. A breach borrows its objective. */
#ifndef TAKT_ANALYSIS_OBJECTIVES_H
#define TAKT_ANALYSIS_OBJECTIVES_H

#include "analysis/graph.h"

typedef enum takt_objective_kind {
    TAKT_REPLY_TIME,
    TAKT_REPLY_COST,
    TAKT_MAILBOX_DEPTH,
} takt_objective_kind;

typedef struct takt_objective {
    takt_objective_kind kind;
    const char *subject; /* a glob over the request's class, or over actors */
    uint64_t limit;      /* the most that is allowed */
} takt_objective;

typedef struct takt_objectives {
    takt_objective *items;
    size_t count;
    bool may_match_nothing; /* otherwise a subject that the run lacks is an error */
    takt_arena arena;
} takt_objectives;

typedef struct takt_breach {
    const takt_objective *objective;
    uint64_t times;
    uint64_t worst;
    uint32_t turn, owner; /* of the worst */
} takt_breach;

takt_error takt_objectives_read(takt_objectives *objectives, const char *config_path);
void takt_objectives_free(takt_objectives *objectives);

/* Whether a run must count bytecodes for them to be checked. */
bool takt_objectives_need_costs(const takt_objectives *objectives);

/* Appends a takt_breach for each objective that the run does not meet. */
takt_error takt_objectives_check(const takt_objectives *objectives, takt_graph *graph,
                                 takt_buffer *breaches);

/* One sentence, with users' text unescaped. */
void takt_describe_breach(const takt_breach *breach, const takt_graph *graph, takt_buffer *text);

#endif
