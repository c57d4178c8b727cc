/* What a run has met that takt cannot control. Parts add to it by the notes of run.h.
 *
 * Threads: any. Memory: the run owns it. */
#ifndef TAKT_AGENT_CORE_CAUSES_H
#define TAKT_AGENT_CORE_CAUSES_H

#include "agent/core/run.h"
#include "base/lock.h"

enum {
    TAKT_REMEMBERED_CAUSES = 1024
};

typedef struct takt_causes {
    takt_lock lock;
    uint64_t hashes[TAKT_REMEMBERED_CAUSES]; /* of their kinds and details */
    size_t count;
    takt_buffer lowering; /* of takt_note: the first that lowered control, with no stacks */
    takt_arena arena;
    bool is_partial;
} takt_causes;

void takt_causes_init(takt_causes *causes);
void takt_causes_free(takt_causes *causes);

/* The first cause that lowered control, or NULL. It never changes once there is one. */
const char *takt_causes_why_partial(takt_causes *causes);

/* Appends a line for each of the last few causes that could have changed what a replay did in or
 * just after `turn`. */
void takt_causes_explain(takt_causes *causes, uint64_t turn, takt_buffer *text);

takt_causes *takt_run_causes(takt_run *run);

#endif
