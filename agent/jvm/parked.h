/* The locks of java.util.concurrent, read from their fields. Nothing here runs Java.
 *
 * Threads: any that the JVM knows. The threads asked about must stand still.
 * Memory: the caller pushes a local frame, and pops it. */
#ifndef TAKT_AGENT_JVM_PARKED_H
#define TAKT_AGENT_JVM_PARKED_H

#include <jvmti.h>
#include <stdbool.h>

/* What `thread` is parked on, or NULL. For a Condition that is its lock's synchronizer, which the
 * thread needs in order to go on. */
jobject takt_parked_on(JNIEnv *jni, jthread thread);

/* Whether `thread` is a virtual one, and those who join it park on this synchronizer. */
bool takt_synchronizer_is_end_of(JNIEnv *jni, jobject synchronizer, jthread thread);

/* The thread that holds it exclusively, or NULL. */
jthread takt_synchronizer_owner(JNIEnv *jni, jobject synchronizer);

/* What control/serial/lock_sites.h has left in it, or 0. */
jint takt_synchronizer_site(JNIEnv *jni, jobject synchronizer);

/* Whether it is a ReentrantReadWriteLock's, and `thread` holds the read lock. */
bool takt_synchronizer_is_read_by(JNIEnv *jni, jobject synchronizer, jthread thread);

#endif
