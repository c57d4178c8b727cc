/* Where a thread took a monitor that it holds. Threads: any that the JVM knows. */
#ifndef TAKT_AGENT_JVM_HELD_MONITORS_H
#define TAKT_AGENT_JVM_HELD_MONITORS_H

#include <jvmti.h>
#include <stdbool.h>

/* Call it while the agent loads. On some JDKs it turns off escape analysis. */
void takt_held_monitors_enable(void);

/* The `monitorenter`, or the start of the synchronized method. False if that cannot be told.
 * `holder` must stand still. */
bool takt_monitor_taken_at(JNIEnv *jni, jthread holder, jobject monitor, jvmtiFrameInfo *site);

#endif
