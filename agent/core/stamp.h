/* The two private fields by which an Envelope, a system message, a task or a timer names the
 * effect that it came from. They travel with it through queues and stashes. Threads: any. */
#ifndef TAKT_AGENT_CORE_STAMP_H
#define TAKT_AGENT_CORE_STAMP_H

#include <jni.h>

#include "ipc/step.h"

typedef struct takt_cause {
    takt_id sender; /* 0 if it was never stamped */
    uint64_t ordinal;
} takt_cause;

void takt_stamp_write(JNIEnv *jni, jobject envelope, takt_cause cause);
takt_cause takt_stamp_read(JNIEnv *jni, jobject envelope);

#endif
