/* Tells the program's own code from everybody else's, for footprints.h. Threads: any. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_HOME_H
#define TAKT_AGENT_CONTROL_SERIAL_HOME_H

#include "agent/core/part.h"

/* What a call can do beside what the program's own code shows. */
typedef enum takt_callee_kind {
    TAKT_CALLEE_DOES_NO_MORE,
    TAKT_CALLEE_USES_ITSELF, /* its receiver, and nothing else */
    TAKT_CALLEE_IS_FOREIGN,
} takt_callee_kind;

takt_callee_kind takt_callee_kind_of(JNIEnv *jni, jobject receiver);

/* For a static, special, dynamic or replaced call. */
bool takt_call_leaves_home(const takt_site *site);

/* Whether the calling thread has only the program's frames, above those that start a thread. */
bool takt_stack_is_at_home(JNIEnv *jni);

#endif
