/* What becomes of a serial run's threads and memory when its JVM goes on. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_CLEARING_H
#define TAKT_AGENT_CONTROL_SERIAL_CLEARING_H

#include "agent/control/serial/serial.h"

/* Call it without the lock, once the run has ended. takt's own threads end, and so do idle workers.
 * Any other managed thread never gets the baton again. Returns whether no thread is left that
 * refers to `serial`. */
bool takt_serial_clear(takt_serial *serial, JNIEnv *jni, takt_remains *remains);

#endif
