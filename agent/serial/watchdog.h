/* The last resort against a turn that keeps the baton: after `stall=` of real time, the others
 * run beside it and the run becomes partial. */
#ifndef TAKT_AGENT_SERIAL_WATCHDOG_H
#define TAKT_AGENT_SERIAL_WATCHDOG_H

#include "agent/serial/serial.h"

takt_error takt_watchdog_start(takt_serial *serial, JNIEnv *jni);

#endif
