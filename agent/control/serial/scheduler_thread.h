/* The scheduler thread: takt's own thread, which holds the baton when no other managed thread can
 * use it. It starts workers, wakes managed threads from Object.wait, and waits in real time for the
 * outside. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_SCHEDULER_THREAD_H
#define TAKT_AGENT_CONTROL_SERIAL_SCHEDULER_THREAD_H

#include "agent/control/serial/serial.h"

takt_error takt_scheduler_thread_start(takt_serial *serial, JNIEnv *jni);

#endif
