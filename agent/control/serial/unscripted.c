#include "agent/control/serial/unscripted.h"

#include <utlist.h>

#include "agent/control/serial/baton.h"
#include "agent/control/serial/crew.h"
#include "agent/control/serial/mail.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/parking.h"
#include "agent/control/serial/virtual_time.h"
#include "agent/jvm/jvm.h"
#include "replay/steer.h"

void takt_serial_leave_script(takt_serial *serial, bool (*has_mail)(void *job)) {
    if (!serial->script)
        return;
    serial->left_script = serial->script;
    serial->script = NULL;
    takt_scheduler_leave_script(
        serial->scheduler, (takt_mail_reader){.turn_of = takt_mail_turn_of, .has_mail = has_mail});
    /* A thread in Object.wait is woken once, since the trace does not say whether it was notified.
     * That is the JVM's right too. */
    takt_runner *runner;
    DL_FOREACH(serial->runners, runner) {
        bool sleeps = runner->doze == TAKT_WAIT_SLEEP ||
                      (runner->doze == TAKT_WAIT_PARK && !runner->has_permit);
        jint state = 0;
        if (sleeps)
            TAKT_JVMTI(GetThreadState, runner->thread->object, &state);
        if (!sleeps || state & JVMTI_THREAD_STATE_INTERRUPTED)
            continue;
        runner->wait = runner->doze;
        runner->is_wait_timed = runner->doze_until_ns != TAKT_NEVER;
        takt_strand_put_to_sleep(serial->scheduler, runner->strand, runner->doze_until_ns);
    }
}

int64_t takt_unscripted_clock(takt_serial *serial, takt_clock_kind clock, int64_t real) {
    uint64_t now_ns = takt_scheduler_read_clock(serial->scheduler);
    return serial->clock_origins[clock] ? serial->clock_origins[clock] + (int64_t)now_ns : real;
}

void takt_unscripted_note_clock(takt_serial *serial, takt_clock_kind clock, int64_t told) {
    serial->clock_origins[clock] =
        (int64_t)((uint64_t)told - takt_scheduler_now(serial->scheduler));
}

bool takt_unscripted_block(takt_runner *runner, const takt_wait *wait) {
    const takt_serial *serial = runner->serial;
    runner->doze = wait->kind;
    runner->doze_until_ns = takt_clock_deadline(serial, wait);
    if (!serial->script && takt_runner_must_wait(runner, wait))
        takt_runner_wait(runner, wait);
    else if (wait->kind == TAKT_WAIT_NOTIFY)
        takt_monitors_pause(runner, wait->receiver, TAKT_ENDING_BLOCKED);
    else
        takt_runner_pause(runner, TAKT_ENDING_BLOCKED);
    runner->doze = runner->wait = TAKT_WAIT_NONE;
    if (wait->kind == TAKT_WAIT_PARK)
        runner->has_permit = false;
    return !serial->script && (wait->kind == TAKT_WAIT_SLEEP || wait->kind == TAKT_WAIT_NOTIFY) &&
           takt_runner_is_interrupted(runner);
}
