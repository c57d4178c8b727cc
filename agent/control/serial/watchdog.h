/* The last resort against a turn that keeps the baton: after `stall=` of real time, the others
 * run beside it and the run becomes partial. A busy machine must not set that off, so a turn that
 * is still loading classes is not stalled, and its wait for a processor hardly counts. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_WATCHDOG_H
#define TAKT_AGENT_CONTROL_SERIAL_WATCHDOG_H

#include "agent/control/serial/serial.h"

takt_error takt_watchdog_start(takt_serial *serial, JNIEnv *jni);

/* Call it without the lock. */
void takt_watchdog_class_loaded(const takt_rewritten_class *rewritten);

#endif
