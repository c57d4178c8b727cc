/* Parking, sleeping, yielding and interrupting, on the baton and in virtual time. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_PARKING_H
#define TAKT_AGENT_CONTROL_SERIAL_PARKING_H

#include "agent/control/serial/serial.h"

void *takt_parking_bind(const takt_native_binding *binding);
/* Only unpark and interrupt, for the replay of a parallel run that may leave its trace. */
void *takt_parking_bind_wakers(const takt_native_binding *binding);

/* Call it without the lock. The caller, locked, if it can block on the baton; otherwise NULL, and
 * it must block as it would without takt. */
takt_runner *takt_runner_enter_to_block(void);

/* Of the calling runner. */
bool takt_runner_is_interrupted(takt_runner *runner);

/* Gives a thread that waits inside the JVM a spurious wake-up. */
void takt_parking_nudge(JNIEnv *jni, jthread thread);

#endif
