/* The line at which the program took a lock of java.util.concurrent.
 *
 * No frame keeps such a lock, and to walk the stack at each would be slow. So the program's call
 * leaves the number of its site in the thread, from where it goes into the lock with the owner.
 *
 * Threads: any that the JVM knows. Memory: the lines are never freed. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_LOCK_SITES_H
#define TAKT_AGENT_CONTROL_SERIAL_LOCK_SITES_H

#include "agent/core/part.h"

void takt_lock_sites_load(takt_setup *setup);

/* For a synchronizer that has an owner: a frame as takt_stack_append writes it, or "". */
const char *takt_lock_taken_at(JNIEnv *jni, jobject synchronizer);

#endif
