/* Identity hashes that repeat. They shape hash tables, and with them counts and schedules.
 *
 * Objects draw theirs from the stream of whoever acts (see core/thread.h). A Class has one that
 * follows from its name. Both also follow from the run's salt. With `natural`, or on a JVM whose
 * generator is not found, these do nothing. */
#ifndef TAKT_AGENT_HOOKS_JDK_HASHES_H
#define TAKT_AGENT_HOOKS_JDK_HASHES_H

#include <jni.h>

/* Once, as System is initialised, before the first hash is made. */
void takt_hashes_start(JNIEnv *jni);

/* As each class loads. */
void takt_hashes_name_class(JNIEnv *jni, jclass type);

#endif
