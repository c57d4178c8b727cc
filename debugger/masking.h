/* Hides what masks cover in the events of a live program. Threads: as the session. */
#ifndef TAKT_DEBUGGER_MASKING_H
#define TAKT_DEBUGGER_MASKING_H

#include "ipc/live.pb-c.h"
#include "ipc/masker.h"

/* Give it each event in turn, with a `masker` that starts zeroed. What it puts into the event lives
 * in `arena`. */
takt_error takt_mask_event(takt_masker *masker, const Takt__Live__Event *event, takt_arena *arena);

#endif
