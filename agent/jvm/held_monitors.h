/* The monitors that a thread holds, and where it took them. Threads: any that the JVM knows. */
#ifndef TAKT_AGENT_JVM_HELD_MONITORS_H
#define TAKT_AGENT_JVM_HELD_MONITORS_H

#include <jvmti.h>
#include <stdbool.h>

/* Call it while the agent loads. On some JDKs it turns off escape analysis. */
void takt_held_monitors_enable(void);

/* The `monitorenter`, or the start of the synchronized method. False if that cannot be told.
 * `holder` must stand still. */
bool takt_monitor_taken_at(JNIEnv *jni, jthread holder, jobject monitor, jvmtiFrameInfo *site);

/* These two are for virtual threads, which GetObjectMonitorUsage does not name as owners. */

/* Whether `holder`, which must stand still, holds `monitor`; and in `*holds_any`, any at all. */
bool takt_monitor_is_held_by(JNIEnv *jni, jthread holder, jobject monitor, bool *holds_any);
/* How often the caller has entered `monitor`. This runs Java, and may load classes. */
int takt_monitor_count_entries(JNIEnv *jni, jobject monitor);

#endif
