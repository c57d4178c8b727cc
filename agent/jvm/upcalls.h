/* Stands between native code and each JNI function that calls a Java method.
 *
 * Threads: installed once; the observer runs on the calling thread. */
#ifndef TAKT_AGENT_JVM_UPCALLS_H
#define TAKT_AGENT_JVM_UPCALLS_H

#include <jni.h>

#include "base/error.h"

enum {
    TAKT_UPCALL_FRAMES = 40
};

/* Room for the observer, on the C stack, for as long as the call lasts. */
typedef struct takt_upcall {
    const struct takt_upcall *outer;
    jmethodID native; /* the Java method that the native code implements */
    int count;
    void *addresses[TAKT_UPCALL_FRAMES]; /* innermost first */
} takt_upcall;

/* `end` may be called with an exception pending. */
typedef const struct takt_upcall_observer {
    void (*begin)(JNIEnv *jni, takt_upcall *upcall);
    void (*end)(const takt_upcall *upcall);
} takt_upcall_observer;

takt_error takt_upcalls_observe(takt_upcall_observer *new_observer);

#endif
