/* The exact profile. Each thread counts into a tree of TaktNodes, which is written to the trace
 * when the thread or the run ends. */
#ifndef TAKT_AGENT_COUNTING_EXACT_H
#define TAKT_AGENT_COUNTING_EXACT_H

#include "agent/part.h"

void takt_exact_load(takt_setup *setup);
void takt_exact_begin(JNIEnv *jni);

/* Writes and drops the tree of any thread. `jni` is the caller's. */
void takt_exact_write(JNIEnv *jni, const takt_thread *thread);

#endif
