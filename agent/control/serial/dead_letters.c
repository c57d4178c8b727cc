#include "agent/control/serial/dead_letters.h"

#include <stdlib.h>

#include "agent/control/order/order.h"
#include "agent/control/serial/baton.h"
#include "agent/control/serial/mail.h"
#include "agent/control/serial/pools.h"
#include "agent/control/serial/slots.h"
#include "agent/core/stamp.h"
#include "agent/jvm/java.h"

typedef struct bounce {
    takt_account account;
    takt_party *party;
} bounce;

bool takt_dead_letters_submit(takt_serial *serial) {
    const takt_decision *order = &serial->order;
    if (order->kind != TAKT_DECISION_BURY)
        return false;
    takt_job *job = takt_dead_letter_job_new(serial, order->expected, order->pending);
    if (job)
        takt_scheduler_submit(serial->scheduler, job->party, serial->pools->jobs, job, false);
    return true;
}

static jboolean JNICALL hold_back(JNIEnv *jni, jclass bridge, jobject cell, jobject envelope,
                                  jboolean is_system) {
    (void)bridge;
    takt_managed_thread *managed = takt_managed_enter(takt_thread_current());
    if (!managed)
        return false;
    const takt_scheduler *scheduler = managed->serial->scheduler;
    takt_cause cause = takt_stamp_read(jni, envelope);
    bool is_due =
        takt_scheduler_owner(scheduler) == takt_dead_letter_id(cause.sender, cause.ordinal) ||
        takt_turn_bounces(scheduler, cause.sender, cause.ordinal);
    bool is_held =
        cause.sender && !is_due && takt_mail_hold(managed, cell, envelope, is_system, cause, 0);
    takt_serial_leave(managed->serial);
    return is_held;
}

static jboolean JNICALL is_due_to_bounce(JNIEnv *jni, jclass bridge, jobject envelope) {
    (void)bridge;
    takt_managed_thread *managed = takt_managed_enter(takt_thread_current());
    if (!managed)
        return false;
    takt_cause cause = takt_stamp_read(jni, envelope);
    bool is_due = takt_turn_bounces(managed->serial->scheduler, cause.sender, cause.ordinal);
    takt_serial_leave(managed->serial);
    return is_due;
}

static bounce *await_bounce(takt_managed_thread *managed, takt_cause cause) {
    takt_scheduler *scheduler = managed->serial->scheduler;
    takt_id id = takt_dead_letter_id(cause.sender, cause.ordinal);
    takt_party *party = takt_party_new(scheduler, id, TAKT_STEP_DEAD_LETTER);
    bounce *running = party ? malloc(sizeof *running) : NULL;
    if (!running) {
        takt_scheduler_fail(scheduler);
        return NULL;
    }
    running->party = party;
    takt_managed_charge(managed);
    takt_managed_await_nested_turn(managed, party,
                                   &(takt_step){.kind = TAKT_STEP_DEAD_LETTER,
                                                .sender = cause.sender,
                                                .ordinal = cause.ordinal});
    takt_account_init(&running->account, id, takt_root_task());
    takt_account_enter(&running->account, managed->thread, 0);
    return running;
}

/* NULL for a message that does not bounce. */
void *takt_serial_begin_bounce(takt_thread *thread, JNIEnv *jni, jobject envelope, takt_id id,
                               takt_step_kind kind, takt_cause noted) {
    (void)noted;
    (void)id, (void)kind;
    takt_managed_thread *managed = takt_managed_enter(thread);
    if (!managed)
        return NULL;
    takt_cause cause = takt_stamp_read(jni, envelope);
    bounce *running = takt_turn_bounces(managed->serial->scheduler, cause.sender, cause.ordinal)
                          ? await_bounce(managed, cause)
                          : NULL;
    takt_serial_leave(managed->serial);
    return running;
}

void takt_serial_end_bounce(takt_thread *thread, void *handle) {
    bounce *running = handle;
    takt_managed_thread *managed = takt_managed_enter(thread);
    if (managed) {
        takt_managed_catch_up(managed);
        takt_managed_charge(managed);
        takt_party_retire(managed->serial->scheduler, running->party);
        takt_managed_leave_nested_turn(managed);
        takt_serial_leave(managed->serial);
    } else {
        takt_thread_leave(thread);
    }
    free(running);
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktTask, holdBack, hold_back),
    TAKT_NATIVE(TaktTask, isDueToBounce, is_due_to_bounce),
};

void takt_dead_letters_load(takt_setup *setup) {
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
