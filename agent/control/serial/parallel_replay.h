/* The replay of a parallel recording. Every message is held until the trace names it, and a turn
 * pauses at the very point where its recording did; see order/order.h. Nothing really waits, so
 * one pool of daemon threads stands in for all dispatchers, pools and timers. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_PARALLEL_REPLAY_H
#define TAKT_AGENT_CONTROL_SERIAL_PARALLEL_REPLAY_H

#include "agent/control/serial/serial.h"

void takt_parallel_replay_load(takt_setup *setup);
takt_error takt_parallel_replay_begin(takt_serial *serial, JNIEnv *jni);

#endif
