/* Joins a recording to the classes of the bridge that do most of its work: TaktStripes,
 * TaktMonitors and TaktLightTurns. Threads: any. */
#ifndef TAKT_AGENT_CONTROL_RECORD_BRIDGE_H
#define TAKT_AGENT_CONTROL_RECORD_BRIDGE_H

#include "agent/core/part.h"

void takt_recorder_bridge_load(takt_setup *setup);

/* Tells Java where things are. */
takt_error takt_recorder_bridge_begin(JNIEnv *jni);

/* The calling thread has begun a step, in which it may let go of the monitors that it holds. */
void takt_recorder_mark_monitors(takt_thread *thread);

#endif
