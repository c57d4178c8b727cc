/* The ids of threads, which the JDK would let depend on how many threads the JVM has of its own.
 *
 * No two threads of a JVM ever get one id, since HotSpot knows a monitor's owner by it. A run's
 * threads count up from 1000, or in a test suite from a number that follows from its name. A JVM on
 * standby repeats its runs, so there the program is shown that count, and the real id has a tag.
 *
 * Threads: any. */
#ifndef TAKT_AGENT_CORE_THREAD_IDS_H
#define TAKT_AGENT_CORE_THREAD_IDS_H

#include "agent/core/part.h"

void takt_thread_ids_load(takt_setup *setup);

/* As a run begins. `suite` is NULL for a whole program. Returns the id of its first thread. */
uint64_t takt_thread_ids_begin(const takt_run *run, const char *suite);

/* On standby, once the run has begun: shows the calling thread with the id of `original`. */
void takt_thread_ids_stand_in(JNIEnv *jni, jthread original);

#endif
