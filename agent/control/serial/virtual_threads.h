/* Virtual threads and monitors. Carriers are managed threads, and their virtual threads run in
 * their turns.
 *
 * From JDK 24 on, a virtual thread that waits for a monitor leaves its carrier. When the monitor is
 * free, the JVM puts it on a list, for which the JDK's *unblocker* thread waits inside the JVM.
 * Here the unblocker blocks like any managed thread, and is woken once the list is known to hold
 * something.
 *
 * The JVM does not say which virtual thread holds a monitor, nor that a pinned one waits. So a turn
 * can block where takt does not see it, and the watchdog looks for that. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_VIRTUAL_THREADS_H
#define TAKT_AGENT_CONTROL_SERIAL_VIRTUAL_THREADS_H

#include "agent/control/serial/serial.h"

void takt_virtual_threads_load(takt_setup *setup);
void *takt_virtual_threads_bind(const takt_native_binding *binding);

/* Between turns: wakes the unblocker if it has work. */
void takt_virtual_threads_review(takt_serial *serial);

/* For the watchdog: whether the running turn is blocked at a monitor, inside the JVM. */
bool takt_virtual_threads_block_turn(const takt_serial *serial);

void takt_virtual_threads_free(takt_serial *serial);

#endif
