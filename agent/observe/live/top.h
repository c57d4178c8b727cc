/* The answer to the verb TOP. Threads: any. Memory: `arena` owns it. */
#ifndef TAKT_AGENT_OBSERVE_LIVE_TOP_H
#define TAKT_AGENT_OBSERVE_LIVE_TOP_H

#include "base/arena.h"
#include "base/error.h"
#include "ipc/live.pb-c.h"

/* Each of its lists gets at most `rows`. */
takt_error takt_top_answer(uint64_t rows, takt_arena *arena, Takt__Live__Top **top);

#endif
