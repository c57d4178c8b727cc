/* Parking, sleeping, yielding and interrupting, on the baton and in virtual time. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_PARKING_H
#define TAKT_AGENT_CONTROL_SERIAL_PARKING_H

#include "agent/control/serial/serial.h"

/* Call it without the lock. The caller, locked, if it can block on the baton; otherwise NULL, and
 * it must block as it would without takt. */
takt_managed_thread *takt_managed_enter_to_block(takt_thread *thread);

/* Of the calling managed thread. */
bool takt_managed_is_interrupted(takt_managed_thread *managed);

/* False if a permit or an interrupt ends the wait at once. */
bool takt_managed_must_wait(takt_managed_thread *managed, const takt_wait *wait);

/* Blocks until the managed thread is woken, or its time is up. Returns whether it was notified. */
bool takt_managed_wait(takt_managed_thread *managed, const takt_wait *wait);

/* Gives a thread that waits inside the JVM a spurious wake-up. */
void takt_parking_nudge(JNIEnv *jni, jthread thread);

#endif
