/* What a seeded run does at a switch point. replay/switching.h decides. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_SWITCHING_H
#define TAKT_AGENT_CONTROL_SERIAL_SWITCHING_H

#include "agent/control/serial/serial.h"

void takt_switching_begin(takt_serial *serial, JNIEnv *jni);
void takt_switching_end_step(takt_serial *serial);

/* The slot. Call it without the lock. */
uint32_t takt_serial_reach_point(takt_thread *thread, const takt_switch_point *point);

#endif
