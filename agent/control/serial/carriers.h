/* Virtual threads in a serial run. Each is a managed thread with turns of its own. Its scheduler
 * never sees it: workers of takt's, the *carriers*, mount it when its turn comes.
 *
 * It leaves its carrier when it parks or yields, and the carrier takes the next step, so most turns
 * need no thread switch. For every other pause or wait it keeps the carrier, as a platform thread
 * keeps its stack.
 *
 * There are as many carriers as that takes. But the JDK's scheduler has few, and a thread that
 * would have kept one of those *occupies* it. While all are occupied, no other thread is mounted.
 */
#ifndef TAKT_AGENT_CONTROL_SERIAL_CARRIERS_H
#define TAKT_AGENT_CONTROL_SERIAL_CARRIERS_H

#include "agent/control/serial/serial.h"

/* Not so a worker that stands in for a virtual thread in a replay, and is never unmounted. */
bool takt_managed_is_virtual(const takt_managed_thread *managed);

/* The platform thread on which it runs, or last stopped. NULL for an unmounted virtual thread. */
jthread takt_managed_platform_thread(const takt_managed_thread *managed);

/* Before a step is decided: notes whether the turn that has ended left a carrier occupied. */
void takt_carriers_review(takt_serial *serial);

/* If `serial->order` resumes a thread for which no carrier is free, blocks it again and says so. */
bool takt_carriers_refuse(takt_serial *serial);

/* Who can mount a virtual thread: `self`, which may be NULL, or another idle carrier, or nobody. */
takt_managed_thread *takt_carriers_idle(const takt_serial *serial, takt_managed_thread *self);

/* For the scheduler thread: starts one more, and gives it the baton. */
void takt_carriers_hire(takt_managed_thread *scheduler_thread);

/* Runs `rider` until it leaves. The carrier then has the baton, unless the run has ended. */
void takt_carriers_carry(takt_managed_thread *carrier, takt_managed_thread *rider);

/* A virtual thread has had its last turn. */
void takt_carriers_retire(takt_managed_thread *rider);

#endif
