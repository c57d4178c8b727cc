/* Which turn led to which. A turn's cause is the turn that sent its message or started its task,
 * timer, thread or actor; the rest of an interrupted turn follows from the part before.
 *
 * Threads: no lock. Both calls move the playback. */
#ifndef TAKT_ANALYSIS_HISTORY_CAUSALITY_H
#define TAKT_ANALYSIS_HISTORY_CAUSALITY_H

#include "analysis/history/playback.h"

/* `*cause` is 0 if there is none, or it is not in the history. `step` is that of `turn`, which may
 * be the one after the history's last; its effects are not read. */
takt_error takt_find_cause(takt_playback *playback, uint64_t turn, takt_step step, uint64_t *cause);

typedef struct takt_consequence {
    uint64_t turn;
    uint64_t cause;
    uint32_t depth; /* 0 for the turn that was asked about */
} takt_consequence;

/* Fills `out` with `turn` and the earliest turns that follow from it, `most` in all, each followed
 * by its own consequences. `*has_more` says whether any were left out. */
takt_error takt_find_consequences(takt_playback *playback, uint64_t turn, size_t most,
                                  takt_buffer *out, bool *has_more);

#endif
