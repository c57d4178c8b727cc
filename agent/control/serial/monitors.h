/* Monitors on the baton: waiting to enter one, Object.wait and notify.
 *
 * The monitors stay real. A managed thread that waits on or for one is a *watcher*, and knows which
 * managed thread holds it between turns, because each managed thread checks as it gives up the
 * baton. A watcher is given the baton only when its monitor is free, so it never blocks inside the
 * JVM with it. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_MONITORS_H
#define TAKT_AGENT_CONTROL_SERIAL_MONITORS_H

#include "agent/control/serial/serial.h"

/* The managed thread that keeps `monitor` between its turns; NULL if it is about to be free. */
takt_managed_thread *takt_monitors_holder(takt_serial *serial, JNIEnv *jni, jobject monitor);

/* Whether takt_monitors_pause may let go of a monitor that `managed` has just entered: not if an
 * outer frame holds it too. It leaves local references behind. */
bool takt_monitors_can_let_go(const takt_managed_thread *managed, jobject monitor);

/* Call it without the lock. */
void takt_monitors_contended(takt_thread *thread, jobject monitor);

/* `managed` is about to give up the baton: notes which watched monitors it holds. */
void takt_monitors_review(takt_managed_thread *managed);
/* The same, for a managed thread that is known to hold none. */
void takt_monitors_release(takt_managed_thread *managed);

/* If `serial->order` resumes a watcher whose monitor is held, blocks it again and says so. */
bool takt_monitors_refuse(takt_serial *serial);

/* For the scheduler thread: gives the baton to a managed thread that is inside Object.wait. */
void takt_monitors_grant(takt_managed_thread *scheduler_thread, takt_managed_thread *waiter);

/* What Object.notify and notifyAll do for watchers. Returns whether any was waiting. */
bool takt_monitors_notify(takt_serial *serial, JNIEnv *jni, jobject monitor, bool all);

/* Blocks until `monitor`, which it lets go of, is notified. Returns whether it was. */
bool takt_monitors_wait(takt_managed_thread *managed, jobject monitor, uint64_t deadline_ns);

/* `managed` has just entered `monitor`. If another waits for that, it yields as if it had not. */
void takt_monitors_offer(takt_managed_thread *managed, jobject monitor);

/* Pauses the turn, and lets go of `monitor` meanwhile. */
void takt_monitors_pause(takt_managed_thread *managed, jobject monitor, takt_ending ending);

#endif
