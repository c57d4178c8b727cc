/* The JVM's threads that fill reference queues and run finalizers and cleaners.
 *
 * They work in real time, so a seeded run's timeouts would always beat them. Threads: any. */
#ifndef TAKT_AGENT_HOOKS_JDK_REFERENCE_THREADS_H
#define TAKT_AGENT_HOOKS_JDK_REFERENCE_THREADS_H

#include <stdint.h>

#include "agent/core/part.h"

void takt_reference_threads_load(takt_setup *setup);

/* Returns once all of them are idle, or at `limit_ns` of takt_real_time_ns. */
void takt_reference_threads_await(JNIEnv *jni, uint64_t limit_ns);

#endif
