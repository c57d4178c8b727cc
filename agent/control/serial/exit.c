/* How the thread that ends the JVM joins the schedule, so that shutdown hooks are in it too. */
#include "agent/control/order/order.h"
#include "agent/control/serial/baton.h"
#include "agent/control/serial/slots.h"
#include "agent/control/serial/threads.h"
#include "agent/hooks/jdk/threads.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

/* Makes the outsider that is ending the JVM a managed thread, so that shutdown hooks are
 * scheduled. */
static void adopt(takt_serial *serial, takt_thread *thread, int signal) {
    takt_id id = takt_exit_id(signal);
    takt_managed_thread *managed = takt_threads_enlist(
        serial, thread->jni, thread, id, signal ? TAKT_STEP_SIGNAL : TAKT_STEP_THREAD);
    if (!managed)
        return;
    takt_party_set_cause(managed->party, 0, (uint64_t)signal);
    thread->scheduler = managed;
    managed->has_arrived = true;
    serial->is_exiting = true;
    serial->is_signalled = signal != 0;
    takt_scheduled_wake(serial->scheduler, managed->scheduled);
    takt_serial_announce(serial);
    takt_baton_await(managed);
    serial->is_signalled = false;
    takt_owner_init(&managed->adopted, id, takt_root_thread("exit"));
    takt_thread_enter(thread, &managed->adopted);
}

/* The JVM must halt at once if a signal has cut a replay short. */
bool takt_serial_exit(takt_thread *thread, int status) {
    takt_managed_thread *managed;
    takt_serial *serial = takt_serial_enter(thread, &managed);
    if (!serial)
        return false;
    bool is_signal = !managed && takt_signal_of_status(status);
    /* The pool of a parallel run's replay are daemons, so the JVM may have begun to exit early. */
    bool is_first = !serial->is_exiting || (takt_order && is_signal);
    bool cuts_replay = is_signal && is_first && serial->recorded && !serial->is_signal_raised;
    if (cuts_replay) {
        serial->is_interrupted = true;
    } else if (managed) {
        serial->is_exiting = true;
        takt_managed_flush_outbox(managed, true);
    } else if (is_first && thread) {
        if (!is_signal && status != TAKT_NO_STATUS)
            takt_serial_intrusion(serial, "ended the JVM");
        adopt(serial, thread, is_signal ? takt_signal_of_status(status) : 0);
    }
    takt_serial_leave(serial);
    if (!managed && !is_first)
        takt_await_halt();
    return cuts_replay;
}

void takt_serial_halt(takt_thread *thread) {
    takt_managed_thread *managed = takt_managed_on(thread);
    if (managed)
        managed->is_halting = true;
}
