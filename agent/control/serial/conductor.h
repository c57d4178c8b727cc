/* The conductor: takt's own thread, which holds the baton when no other runner can use it. It
 * starts carriers, wakes runners from Object.wait, and waits in real time for the outside. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_CONDUCTOR_H
#define TAKT_AGENT_CONTROL_SERIAL_CONDUCTOR_H

#include "agent/control/serial/serial.h"

takt_error takt_conductor_start(takt_serial *serial, JNIEnv *jni);

#endif
