/* Parking, sleeping, yielding, Object.wait, and what ends them, under one set of names for every
 * JDK. Each wait becomes one takt_wait for the control.
 *
 * Threads: the natives are bound while the JVM starts; then any. */
#ifndef TAKT_AGENT_HOOKS_JDK_WAITING_H
#define TAKT_AGENT_HOOKS_JDK_WAITING_H

#include "agent/core/part.h"

void takt_waiting_load(takt_setup *setup);
void *takt_waiting_bind(const takt_native_binding *binding);

/* The JVM's own, of which the control hears nothing. */
void takt_really_wait(JNIEnv *jni, const takt_wait *wait);
void takt_really_wait_on(JNIEnv *jni, jobject monitor, jlong millis);
/* Only the native half of Thread.interrupt. */
void takt_really_interrupt(JNIEnv *jni, jthread thread);

#endif
