/* Waiting for a class that a blocked managed thread is still initialising.
 *
 * The JVM makes a thread wait for that inside itself, and tells nobody. But the thread stops at its
 * first use of the class in every run, so the watchdog can end its turn there, however late it
 * looks, and the schedule stays repeatable. The thread is then suspended, since the JVM would
 * otherwise let it go on without the baton as soon as the class is ready. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_INITIALISERS_H
#define TAKT_AGENT_CONTROL_SERIAL_INITIALISERS_H

#include "agent/control/serial/serial.h"

void takt_initialisers_load(takt_setup *setup);

/* Whether the running turn could come to wait for another managed thread's initialiser. */
bool takt_initialisers_are_open(const takt_serial *serial);

/* Whether the initialiser of `type` is on the stack of `managed`, which stands still. */
bool takt_initialisers_is_running(const takt_managed_thread *managed, jclass type);

/* For the watchdog: if the running turn does wait for one, blocks it and passes the baton. */
void takt_initialisers_inspect(takt_serial *serial, JNIEnv *jni);

/* Between turns: wakes the managed threads whose class is ready, or has failed. */
void takt_initialisers_review(takt_serial *serial);

/* Lets such a managed thread go on, once it holds the baton. */
void takt_initialisers_resume(takt_managed_thread *managed);

#endif
