/* How plain threads join and leave the schedule. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_THREADS_H
#define TAKT_AGENT_CONTROL_SERIAL_THREADS_H

#include "agent/control/serial/serial.h"

bool takt_thread_is_alive(jthread thread);

/* A blocked managed thread for `thread`, whose turns belong to `id`. NULL when memory runs out. */
takt_managed_thread *takt_threads_enlist(takt_serial *serial, JNIEnv *jni, takt_thread *thread,
                                         takt_id id, takt_step_kind kind);

/* Begins turn 1, on main. */
void takt_threads_begin(takt_serial *serial, takt_thread *main_thread);

/* Call these two without the lock. */
void takt_threads_started(takt_thread *thread);
void takt_threads_ended(takt_thread *thread);

/* The managed thread that is `thread`, or NULL. Ends the run as a failure if it is an earlier
 * run's. */
takt_managed_thread *takt_managed_of(JNIEnv *jni, jthread thread);

/* Joins a managed thread to its thread, which need not have started, and parts them again. */
void takt_managed_attach(takt_managed_thread *managed, JNIEnv *jni, takt_thread *thread);
void takt_managed_detach(takt_managed_thread *managed, JNIEnv *jni);

/* Whether no step may be decided yet, because the JVM is acting by itself: burying a thread, or
 * beginning to shut down now that only daemons are left. */
bool takt_threads_are_settling(const takt_serial *serial);

/* For whoever stands in for the JVM's launcher, without the lock: waits until only daemons are
 * left, and the JVM would begin to exit. False if the run has ended in another way. */
bool takt_threads_await_last(void);

/* For the scheduler thread: waits until `serial->dying` is dead, and wakes those who join it. */
void takt_threads_bury(takt_managed_thread *scheduler_thread);

#endif
