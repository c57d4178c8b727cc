#include "agent/control/serial/timers.h"

#include "agent/control/serial/baton.h"
#include "agent/control/serial/parking.h"
#include "agent/control/serial/pools.h"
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
    takt_managed_thread *managed;
    takt_serial *serial = takt_serial_enter(thread, &managed);
    if (!serial)
        return 0;
    takt_managed_catch_up_to_act(managed);
    takt_pool *pool = takt_pool_find(serial, jni, timer->executor);
    takt_job *job = pool ? takt_job_new(serial, managed, jni, timer->work, TAKT_STEP_TIMER) : NULL;
    takt_id id = job ? job->account.owner.id : 0;
    if (job) {
        takt_pool_set_timer(serial, pool, job, deadline_of(serial, timer->delay_ns, timer->tick_ns),
                            takt_managed_is_acting(managed));
        if (!managed)
            takt_serial_intrusion(serial, "set a timer");
    }
    takt_serial_leave(serial);
    return id;
}

static void withdraw(takt_serial *serial, takt_pool *pool, takt_job *job) {
    HASH_DELETE(hh, pool->listed, job);
    takt_scheduler_cancel_timer(serial->scheduler, job->party);
}

void takt_serial_cancel_timer(takt_thread *thread, JNIEnv *jni, takt_id id) {
    takt_managed_thread *managed;
    takt_serial *serial = takt_serial_enter(thread, &managed);
    if (!serial)
        return;
    for (takt_pool *pool = serial->pools; pool; pool = pool->next) {
        takt_job *job;
        HASH_FIND(hh, pool->listed, &id, sizeof id, job);
        /* An outsider may come between the choice of a timer and its start. */
        if (job && !(serial->order.kind == TAKT_DECISION_START && serial->order.job == job)) {
            withdraw(serial, pool, job);
            takt_job_free(jni, job);
            break;
        }
    }
    takt_serial_leave(serial);
}

/* Returns false if the wheel has no pool, and must turn by itself. */
static jboolean JNICALL rest(JNIEnv *jni, jclass bridge, jobject wheel) {
    (void)bridge;
    takt_managed_thread *managed = takt_managed_enter_to_block(takt_thread_current());
    if (!managed)
        return false;
    takt_managed_catch_up(managed);
    takt_pool *pool = takt_pool_find(managed->serial, jni, wheel);
    if (pool) {
        pool->resting = managed;
        takt_managed_block(managed, TAKT_WAIT_WHEEL, TAKT_NEVER);
    }
    takt_serial_leave(managed->serial);
    return pool != NULL;
}

/* The scheduler runs some unfired timers as it closes, so its wheel gets them all back. */
static void JNICALL close_wheel(JNIEnv *jni, jclass bridge, jobject wheel) {
    (void)bridge;
    takt_managed_thread *managed;
    takt_serial *serial = takt_serial_enter(takt_thread_current(), &managed);
    if (!serial)
        return;
    takt_pool *pool = takt_pool_find(serial, jni, wheel);
    if (pool) {
        takt_thread_hide(takt_thread_current());
        while (pool->listed) {
            takt_job *job = pool->listed;
            withdraw(serial, pool, job);
            (*jni)->CallVoidMethod(jni, wheel, takt_java.take_back, job->work);
            takt_java_threw(jni);
            takt_job_free(jni, job);
        }
        takt_thread_unhide(takt_thread_current());
        if (pool->resting)
            takt_scheduled_wake(serial->scheduler, pool->resting->scheduled);
        takt_pool_close(serial, jni, pool);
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
