/* The actors and threads that are alive, in the order of their creation, and the actors' cells.
 *
 * Threads: any that the JVM knows. Memory: it keeps no cell from being collected. */
#ifndef TAKT_AGENT_OBSERVE_LIVE_ROSTER_H
#define TAKT_AGENT_OBSERVE_LIVE_ROSTER_H

#include "agent/core/part.h"
#include "agent/core/stamp.h"

/* Its rows must come before those of actors/, so that they run after them. */
void takt_roster_load(takt_setup *setup);

/* Any thread may make these two calls. */
void takt_roster_add_thread(const takt_owner_description *thread);
void takt_roster_remove_thread(takt_id thread);

/* A local reference; NULL if there is no such actor. `creation` may be NULL. */
jobject takt_roster_cell(JNIEnv *jni, takt_id actor, takt_cause *creation);

/* A copy, which `arena` owns. NULL when memory runs out. */
takt_owner_description *takt_roster_list(takt_arena *arena, size_t *count);

#endif
