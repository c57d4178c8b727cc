/* How the thread that ends the JVM joins the schedule, so that shutdown hooks are in it too. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_EXIT_H
#define TAKT_AGENT_CONTROL_SERIAL_EXIT_H

#include "agent/control/serial/serial.h"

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

void takt_exit_load(takt_setup *setup);

#endif
