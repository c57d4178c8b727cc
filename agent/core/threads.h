/* The making and ending of threads' contexts, and the list of those that are running. */
#ifndef TAKT_AGENT_CORE_THREADS_H
#define TAKT_AGENT_CORE_THREADS_H

#include "agent/core/thread.h"

/* Makes the calling thread the root of a run, and opens the bridge. NULL without memory. */
takt_thread *takt_threads_adopt_main(JNIEnv *jni);

/* On a platform thread as it starts. NULL without memory. */
takt_thread *takt_threads_arrive(JNIEnv *jni, jthread object);
/* As a thread ends that never arrived, since it started between two runs. */
void takt_threads_forget(JNIEnv *jni, jthread object);
/* Tells the parts first. */
void takt_threads_end(takt_thread *thread);

/* The steps of an arrival and of an end, in their order. The two in the middle tell the parts. */
void takt_threads_start_running(takt_thread *thread, JNIEnv *jni, bool counted);
void takt_threads_announce(takt_thread *thread);
void takt_threads_announce_end(takt_thread *thread);
void takt_threads_depart(takt_thread *thread);

/* Any thread. None arrives or departs meanwhile. */
void takt_threads_visit(void (*visit)(takt_thread *thread, void *context), void *context);

/* Waits until only threads that `stay` are left. False if that takes longer. */
bool takt_threads_await_departures(uint64_t patience_ns);

/* Whether the caller is a virtual thread that is not followed, and so has its carrier's context. */
bool takt_thread_is_virtual(JNIEnv *jni);

/* The context that bridge code passes to a native. A virtual thread's JNIEnv is its carrier's, so
 * it is renewed each time. */
static inline takt_thread *takt_thread_at(JNIEnv *jni, jlong context) {
    takt_thread *thread = (takt_thread *)(intptr_t)context; // NOLINT(performance-no-int-to-ptr)
    thread->jni = jni;
    return takt_thread_arriving(thread);
}

#endif
