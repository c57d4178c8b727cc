/* How plain threads join and leave the schedule. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_THREADS_H
#define TAKT_AGENT_CONTROL_SERIAL_THREADS_H

#include "agent/control/serial/serial.h"

bool takt_thread_is_alive(jthread thread);

/* A blocked runner for `thread`, whose turns belong to `id`. NULL when memory runs out. */
takt_runner *takt_threads_enlist(takt_serial *serial, JNIEnv *jni, takt_thread *thread, takt_id id,
                                 takt_step_kind kind);

/* Begins turn 1, on main. */
void takt_threads_begin(takt_serial *serial, takt_thread *main_thread);

/* Call these two without the lock. */
void takt_threads_started(takt_thread *thread);
void takt_threads_ended(takt_thread *thread);

/* The runner that is `thread`, or NULL. Ends the run as a failure if it is an earlier run's. */
takt_runner *takt_runner_of(JNIEnv *jni, jthread thread);

/* Joins a runner to its thread, which need not have started, and parts them again. */
void takt_runner_attach(takt_runner *runner, JNIEnv *jni, takt_thread *thread);
void takt_runner_detach(takt_runner *runner, JNIEnv *jni);

/* Whether no step may be decided yet, because the JVM is acting by itself: burying a thread, or
 * beginning to shut down now that only daemons are left. */
bool takt_threads_are_settling(const takt_serial *serial);

/* For whoever stands in for the JVM's launcher, without the lock: waits until only daemons are
 * left, and the JVM would begin to exit. False if the run has ended in another way. */
bool takt_threads_await_last(void);

/* For the conductor: waits until `serial->dying` is dead, and wakes those who join it. */
void takt_threads_bury(takt_runner *conductor);

#endif
