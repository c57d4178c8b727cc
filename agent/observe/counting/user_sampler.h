/* The user's sampler: a Java class or a shared library (see api/).
 *
 * Threads: opened as a run begins; then any thread may call it. */
#ifndef TAKT_AGENT_OBSERVE_COUNTING_USER_SAMPLER_H
#define TAKT_AGENT_OBSERVE_COUNTING_USER_SAMPLER_H

#include "agent/observe/counting/walk.h"

/* `name` is the option's value; NULL for no sampler. */
takt_error takt_user_sampler_open(JNIEnv *jni, const char *name);

/* Hands over a sample of `thread->payer`, and returns the next interval, or 0 for the default. */
uint64_t takt_user_sampler_call(takt_thread *thread, takt_walk walk);

void takt_user_sampler_end(JNIEnv *jni);

#endif
