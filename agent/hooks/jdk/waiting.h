/* The JDK's natives that wait or wake, under one set of names for every JDK.
 *
 * Threads: they are bound while the JVM starts; then only read. */
#ifndef TAKT_AGENT_HOOKS_JDK_WAITING_H
#define TAKT_AGENT_HOOKS_JDK_WAITING_H

#include "agent/core/part.h"

typedef struct takt_waiting_natives {
    void(JNICALL *park)(JNIEnv *, jobject unsafe, jboolean absolute, jlong time);
    void(JNICALL *unpark)(JNIEnv *, jobject unsafe, jobject thread);
    void(JNICALL *sleep)(JNIEnv *, jclass, jlong amount); /* see takt_sleep_unit_ns */
    void(JNICALL *yield)(JNIEnv *, jclass);
    void(JNICALL *interrupt)(JNIEnv *, jobject thread);
    void(JNICALL *wait)(JNIEnv *, jobject monitor, jlong millis);
} takt_waiting_natives;

/* The JVM's own, of those that have been replaced. */
extern takt_waiting_natives takt_real;

/* The member of `replacements` that stands for `binding`, which may be NULL. */
void *takt_waiting_natives_swap(const takt_waiting_natives *replacements,
                                const takt_native_binding *binding);

uint64_t takt_sleep_unit_ns(void);

#endif
