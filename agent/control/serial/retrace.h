/* The replay of a parallel recording. Every message is held until the trace names it, and a turn
 * pauses at the very point where its recording did; see order/order.h. Nothing really waits, so
 * one crew of daemon threads stands in for all dispatchers, pools and timers. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_RETRACE_H
#define TAKT_AGENT_CONTROL_SERIAL_RETRACE_H

#include "agent/control/serial/serial.h"

void takt_retrace_load(takt_setup *setup);
takt_error takt_retrace_begin(takt_serial *serial, JNIEnv *jni);

#endif
