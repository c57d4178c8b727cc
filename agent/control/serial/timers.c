#include "agent/control/serial/timers.h"

#include "agent/control/serial/baton.h"
#include "agent/control/serial/crew.h"
#include "agent/control/serial/parking.h"
#include "agent/control/serial/slots.h"
#include "agent/control/serial/virtual_time.h"
#include "agent/jvm/java.h"

/* As on the real wheel, timers that fall within one tick fire together. */
static uint64_t deadline_of(const takt_serial *serial, jlong delay_ns, jlong tick_ns) {
    uint64_t deadline = takt_clock_after(serial, (uint64_t)delay_ns, 1);
    uint64_t tick = tick_ns > 0 ? (uint64_t)tick_ns : 1;
    return deadline == TAKT_NEVER ? deadline : (deadline + tick - 1) / tick * tick;
}

takt_id takt_serial_set_timer(takt_thread *thread, JNIEnv *jni, const takt_submission *timer) {
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(thread, &runner);
    if (!serial)
        return 0;
    takt_runner_catch_up_to_act(runner);
    takt_crew *crew = takt_crew_find(serial, jni, timer->executor);
    takt_job *job = crew ? takt_job_new(serial, runner, jni, timer->work, TAKT_STEP_TIMER) : NULL;
    takt_id id = job ? job->account.owner.id : 0;
    if (job) {
        takt_crew_set_timer(serial, crew, job, deadline_of(serial, timer->delay_ns, timer->tick_ns),
                            takt_runner_is_acting(runner));
        if (!runner)
            takt_serial_intrusion(serial, "set a timer");
    }
    takt_serial_leave(serial);
    return id;
}

static void withdraw(takt_serial *serial, takt_crew *crew, takt_job *job) {
    HASH_DELETE(hh, crew->timers, job);
    takt_scheduler_cancel_timer(serial->scheduler, job->party);
}

void takt_serial_cancel_timer(takt_thread *thread, JNIEnv *jni, takt_id id) {
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(thread, &runner);
    if (!serial)
        return;
    for (takt_crew *crew = serial->crews; crew; crew = crew->next) {
        takt_job *job;
        HASH_FIND(hh, crew->timers, &id, sizeof id, job);
        /* An outsider may come between the choice of a timer and its start. */
        if (job && !(serial->order.kind == TAKT_DECISION_START && serial->order.job == job)) {
            withdraw(serial, crew, job);
            takt_job_free(jni, job);
            break;
        }
    }
    takt_serial_leave(serial);
}

/* Returns false if the wheel has no crew, and must turn by itself. */
static jboolean JNICALL rest(JNIEnv *jni, jclass bridge, jobject wheel) {
    (void)bridge;
    takt_runner *runner = takt_runner_enter_to_block(takt_thread_current());
    if (!runner)
        return false;
    takt_runner_catch_up(runner);
    takt_crew *crew = takt_crew_find(runner->serial, jni, wheel);
    if (crew) {
        crew->resting = runner;
        takt_runner_block(runner, TAKT_WAIT_WHEEL, TAKT_NEVER);
    }
    takt_serial_leave(runner->serial);
    return crew != NULL;
}

/* The scheduler runs some unfired timers as it closes, so its wheel gets them all back. */
static void JNICALL close_wheel(JNIEnv *jni, jclass bridge, jobject wheel) {
    (void)bridge;
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(takt_thread_current(), &runner);
    if (!serial)
        return;
    takt_crew *crew = takt_crew_find(serial, jni, wheel);
    if (crew) {
        takt_thread_hide(takt_thread_current());
        while (crew->timers) {
            takt_job *job = crew->timers;
            withdraw(serial, crew, job);
            (*jni)->CallVoidMethod(jni, wheel, takt_java.take_back, job->work);
            takt_java_threw(jni);
            takt_job_free(jni, job);
        }
        takt_thread_unhide(takt_thread_current());
        if (crew->resting)
            takt_strand_wake(serial->scheduler, crew->resting->strand);
        takt_crew_close(serial, jni, crew);
    }
    takt_serial_leave(serial);
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktTimers, rest, rest),
    TAKT_NATIVE(TaktTimers, close, close_wheel),
};

void takt_timers_load(takt_setup *setup) {
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
