/* Reads the details of steps, whose forms ipc/step.h gives. Memory: results point into the text. */
#ifndef TAKT_ANALYSIS_HISTORY_DETAILS_H
#define TAKT_ANALYSIS_HISTORY_DETAILS_H

#include "base/buffer.h"
#include "ipc/step.h"

/* The text of the first such detail, or NULL. `effect` is 0 for the kinds that have none. */
const char *takt_step_detail(const takt_step *step, takt_detail_kind kind, uint32_t effect);

/* The behaviour's name, which ends with its line. */
const char *takt_state_behaviour(const char *state);

/* Moves `*text`, a state or a message's contents, to its next field. A stash counts as one. */
bool takt_next_field(const char **text, takt_bytes *name, takt_bytes *value);
bool takt_find_field(const char *text, const char *name, takt_bytes *value);

#endif
