/* The two private fields by which an Envelope or a system message names the send that it came
 * from. They travel with it through stashes and priority queues.
 *
 * Threads: call with the serial run's lock held. */
#ifndef TAKT_AGENT_SERIAL_STAMP_H
#define TAKT_AGENT_SERIAL_STAMP_H

#include <jni.h>
#include <stdbool.h>

#include "ipc/step.h"

typedef struct takt_cause {
    takt_id sender; /* 0 if the message was never stamped */
    uint64_t ordinal;
} takt_cause;

void takt_stamp_write(JNIEnv *jni, jobject carrier, bool is_system, takt_cause cause);
takt_cause takt_stamp_read(JNIEnv *jni, jobject carrier, bool is_system);

#endif
