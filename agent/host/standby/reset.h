/* Puts back the static state that a run leaves in the JDK and in shared libraries, where a later
 * run could see it. TaktStandby.prepare does the part that Java can reach.
 *
 * Threads: a run's main thread, while no other runs the program. */
#ifndef TAKT_AGENT_HOST_STANDBY_RESET_H
#define TAKT_AGENT_HOST_STANDBY_RESET_H

#include "agent/core/part.h"

/* Before the run begins. */
void takt_reset_jdk(JNIEnv *jni);

/* Once it has begun, and has its seed. */
void takt_reset_libraries(takt_thread *main_thread);

#endif
