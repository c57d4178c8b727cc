/* What the user wants of a run, from the "objectives" of a config file.
 *
 * Threads: read-only once read. Memory: a zeroed list is empty and ready. */
#ifndef TAKT_BASE_OBJECTIVE_LIST_H
#define TAKT_BASE_OBJECTIVE_LIST_H

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

typedef enum takt_objective_kind {
    TAKT_REPLY_TIME,
    TAKT_REPLY_COST,
    TAKT_MAILBOX_DEPTH,
} takt_objective_kind;

typedef struct takt_objective {
    takt_objective_kind kind;
    const char *subject; /* a glob over the request's class, or over actors */
    uint64_t limit;      /* the most that is allowed */
    uint64_t interval;   /* bytecodes between samples after a breach; 0 leaves that alone */
} takt_objective;

typedef struct takt_objectives {
    takt_objective *items;
    size_t count;
    bool may_match_nothing; /* otherwise a subject that the run lacks is an error */
    takt_arena arena;
} takt_objectives;

takt_error takt_objectives_read(takt_objectives *objectives, const char *config_path);
void takt_objectives_free(takt_objectives *objectives);

/* Whether a run must count bytecodes for them to be checked; and take samples, for a breach. */
bool takt_objectives_need_costs(const takt_objectives *objectives);
bool takt_objectives_need_samples(const takt_objectives *objectives);

#endif
