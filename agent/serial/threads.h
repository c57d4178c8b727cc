/* How plain threads join and leave the schedule, the one that ends the JVM among them. */
#ifndef TAKT_AGENT_SERIAL_THREADS_H
#define TAKT_AGENT_SERIAL_THREADS_H

#include "agent/serial/serial.h"

/* The rows by which a thread that ends the JVM calls TaktSerial.beginExit, with its status or, if
 * the last thread that is no daemon has ended, TAKT_NO_STATUS. */
#define TAKT_EXIT_HOOKS                                                                            \
    {TAKT_HOOK_ENTRY, "java/lang/Shutdown", "exit(I)V",                                            \
     .code = "iload_0 | invokestatic java/lang/TaktSerial.exiting(I)V"},                           \
    {                                                                                              \
        TAKT_HOOK_ENTRY, "java/lang/Shutdown", "shutdown()V",                                      \
            .code = "iconst_m1 | invokestatic java/lang/TaktSerial.exiting(I)V"                    \
    }

enum {
    TAKT_NO_STATUS = -1
};

/* The signal for which the JDK exits with `status`, or 0. */
int takt_signal_of_status(int status);

/* For a second outsider that comes to end the JVM, which would hold it until it halts. Left to the
 * JVM, it could overtake the first, and run the shutdown hooks outside the schedule. */
_Noreturn void takt_await_halt(void);

/* False for the threads of the JVM and its tools. */
bool takt_is_program_thread(const takt_thread *thread);

void takt_threads_load(takt_setup *setup);
void *takt_threads_bind(const takt_native_binding *binding);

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
