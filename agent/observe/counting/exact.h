/* The exact profile. Each thread counts into a tree (TaktNode.java), which is written to the trace
 * when the thread or the run ends. */
#ifndef TAKT_AGENT_OBSERVE_COUNTING_EXACT_H
#define TAKT_AGENT_OBSERVE_COUNTING_EXACT_H

#include "agent/core/part.h"
#include "agent/observe/counting/frames.h"

void takt_exact_load(takt_setup *setup);
void takt_exact_begin(JNIEnv *jni);

/* Makes a frame of native code the current node. The first of a call replaces those of the last. */
void takt_exact_enter_native(JNIEnv *jni, takt_frame_id frame, bool is_first);

/* Writes and drops the tree of any thread. `jni` is the caller's. */
void takt_exact_write(JNIEnv *jni, const takt_thread *thread);

#endif
