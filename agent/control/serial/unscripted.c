#include "agent/control/serial/unscripted.h"

#include <utlist.h>

#include "agent/control/serial/baton.h"
#include "agent/control/serial/crew.h"
#include "agent/control/serial/mail.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/parking.h"
#include "agent/control/serial/virtual_time.h"
#include "agent/jvm/jvm.h"
#include "agent/observe/state/mailbox.h"
#include "replay/steer.h"

static bool has_mail(void *job) {
    JNIEnv *jni = takt_jvm_jni();
    jobject next = takt_mailbox_next(jni, ((takt_job *)job)->work);
    (*jni)->DeleteLocalRef(jni, next);
    return next != NULL;
}

void takt_serial_leave_script(takt_serial *serial) {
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

static uint64_t deadline_of(const takt_serial *serial, takt_order_wait wait) {
    if (!wait.is_timed)
        return TAKT_NEVER;
    if (!wait.is_absolute)
        return takt_clock_after(serial, wait.amount > 0 ? (uint64_t)wait.amount : 0, wait.unit_ns);
    int64_t origin_ms = serial->clock_origins[TAKT_CLOCK_WALL] / (int64_t)wait.unit_ns;
    uint64_t since_origin = wait.amount > origin_ms ? (uint64_t)(wait.amount - origin_ms) : 0;
    return since_origin > TAKT_NEVER / wait.unit_ns ? TAKT_NEVER : since_origin * wait.unit_ns;
}

bool takt_unscripted_block(takt_runner *runner, takt_order_wait wait) {
    static const takt_wait kinds[] = {
        [TAKT_ORDER_YIELD] = TAKT_WAIT_NONE,
        [TAKT_ORDER_PARK] = TAKT_WAIT_PARK,
        [TAKT_ORDER_SLEEP] = TAKT_WAIT_SLEEP,
        [TAKT_ORDER_NOTIFY] = TAKT_WAIT_NOTIFY,
    };
    const takt_serial *serial = runner->serial;
    takt_wait kind = kinds[wait.kind];
    runner->doze = kind;
    runner->doze_until_ns = deadline_of(serial, wait);
    bool waits = !serial->script && kind != TAKT_WAIT_NONE &&
                 !(kind == TAKT_WAIT_PARK && runner->has_permit) &&
                 !takt_runner_is_interrupted(runner);
    if (waits && wait.monitor)
        takt_monitors_wait(runner, wait.monitor, runner->doze_until_ns);
    else if (waits)
        takt_runner_block(runner, kind, runner->doze_until_ns);
    else if (wait.monitor)
        takt_monitors_pause(runner, wait.monitor, TAKT_ENDING_BLOCKED);
    else
        takt_runner_pause(runner, TAKT_ENDING_BLOCKED);
    runner->doze = runner->wait = TAKT_WAIT_NONE;
    if (kind == TAKT_WAIT_PARK)
        runner->has_permit = false;
    return !serial->script && (kind == TAKT_WAIT_SLEEP || kind == TAKT_WAIT_NOTIFY) &&
           takt_runner_is_interrupted(runner);
}
