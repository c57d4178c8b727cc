/* The starting of threads, their states, and the JVM's exit. Threads: any. */
#ifndef TAKT_AGENT_HOOKS_JDK_THREADS_H
#define TAKT_AGENT_HOOKS_JDK_THREADS_H

#include "agent/core/part.h"

/* In a method of a thread: replaces the JVM's word on its state by the schedule's. */
#define TAKT_SCHEDULED_STATE                                                                       \
    "aload_0 | invokestatic java/lang/TaktSerial.stateOf("                                         \
    "Ljava/lang/Thread$State;Ljava/lang/Thread;)Ljava/lang/Thread$State;"

void takt_thread_hooks_load(takt_setup *setup);
void *takt_thread_hooks_bind(const takt_native_binding *binding);

/* False for the threads of the JVM and its tools. */
bool takt_is_program_thread(const takt_thread *thread);
/* Whether it is one of those that a thread of the program starts and then joins. */
bool takt_is_joined_service_thread(jthread thread);

/* The signal for which the JDK exits with `status`, or 0. */
int takt_signal_of_status(int status);

/* For a second outsider that comes to end the JVM, which would hold it until it halts. Left to the
 * JVM, it could overtake the first, and run the shutdown hooks outside the schedule. */
_Noreturn void takt_await_halt(void);

#endif
