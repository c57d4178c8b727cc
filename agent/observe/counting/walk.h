/* The calling thread's stack as a profile shows it: counted methods only, from the turn's root. */
#ifndef TAKT_AGENT_OBSERVE_COUNTING_WALK_H
#define TAKT_AGENT_OBSERVE_COUNTING_WALK_H

#include "agent/core/thread.h"
#include "agent/observe/counting/frames.h"

/* Outermost first. More than TAKT_DEEPEST_STACK frames mean that outer ones may be missing. */
typedef struct takt_walk {
    const takt_frame_id *frames;
    size_t count;
    takt_frame_cache *cache; /* the thread's own, or NULL */
} takt_walk;

/* `leaf`, unless 0, goes on top. The frames are valid until the thread's next walk. */
takt_walk takt_walk_stack(takt_thread *thread, takt_frame_id leaf);

#endif
