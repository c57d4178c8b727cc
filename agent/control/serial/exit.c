#include "agent/control/serial/exit.h"

#include <unistd.h>

#include "agent/control/order/order.h"
#include "agent/control/serial/baton.h"
#include "agent/control/serial/threads.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

enum {
    SIGNAL_STATUS = 128,
    LAST_SIGNAL = 64,
};

static const takt_hook hooks[] = {
    TAKT_EXIT_HOOKS,
    {TAKT_HOOK_ENTRY, "java/lang/Shutdown", "halt(I)V",
     .code = "invokestatic java/lang/TaktSerial.halting()V"},
    {TAKT_HOOK_RETURN, "java/lang/Shutdown", "shutdown()V",
     .code = "invokestatic java/lang/TaktSerial.halting()V"},
};

/* A replay reaches these through other frames than a real signal does. */
static const char *const roots[] = {"java/lang/Shutdown.exit", "java/lang/Shutdown.shutdown"};

/* Makes the outsider that is ending the JVM a runner, so that shutdown hooks are scheduled. */
static void adopt(takt_serial *serial, takt_thread *thread, int signal) {
    takt_id id = takt_exit_id(signal);
    takt_runner *runner = takt_threads_enlist(serial, thread->jni, thread, id,
                                              signal ? TAKT_STEP_SIGNAL : TAKT_STEP_THREAD);
    if (!runner)
        return;
    takt_party_set_cause(runner->party, 0, (uint64_t)signal);
    thread->scheduler = runner;
    runner->has_arrived = true;
    serial->is_exiting = true;
    serial->is_signalled = signal != 0;
    takt_strand_wake(serial->scheduler, runner->strand);
    takt_serial_announce(serial);
    takt_baton_await(runner);
    serial->is_signalled = false;
    takt_owner_init(&runner->adopted, id, takt_root_thread("exit"));
    takt_thread_enter(thread, &runner->adopted);
}

int takt_signal_of_status(int status) {
    return status > SIGNAL_STATUS && status <= SIGNAL_STATUS + LAST_SIGNAL ? status - SIGNAL_STATUS
                                                                           : 0;
}

void takt_await_halt(void) {
    for (;;)
        pause();
}

/* Returns whether the JVM must halt at once, because a signal has cut a replay short. */
static jboolean JNICALL exiting(JNIEnv *jni, jclass bridge, jint status) {
    (void)jni, (void)bridge;
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(&runner);
    if (!serial)
        return false;
    takt_thread *thread = takt_thread_current();
    bool is_signal = !runner && takt_signal_of_status(status);
    /* The crew of a parallel run's replay are daemons, so the JVM may have begun to exit early. */
    bool is_first = !serial->is_exiting || (takt_order && is_signal);
    bool cuts_replay = is_signal && is_first && serial->script && !serial->is_signal_raised;
    if (cuts_replay) {
        serial->is_interrupted = true;
    } else if (runner) {
        serial->is_exiting = true;
        takt_runner_expose(runner, true);
    } else if (is_first && thread) {
        if (!is_signal && status != TAKT_NO_STATUS)
            takt_serial_intrusion(serial, "ended the JVM");
        adopt(serial, thread, is_signal ? status - SIGNAL_STATUS : 0);
    }
    takt_serial_leave(serial);
    if (!runner && !is_first)
        takt_await_halt();
    return cuts_replay;
}

static void JNICALL halting(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_runner *runner = takt_runner_current();
    if (runner)
        runner->is_halting = true;
}

static const JNINativeMethod natives[] = {
    TAKT_NATIVE("halting", "()V", halting),
    TAKT_NATIVE("beginExit", "(I)Z", exiting),
};

void takt_exit_load(takt_setup *setup) {
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_roots(setup, roots, TAKT_COUNT(roots));
    takt_setup_natives(setup, "java/lang/TaktSerial", natives, TAKT_COUNT(natives));
}
