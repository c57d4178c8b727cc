#include "agent/control/serial/crew.h"

#include <stdlib.h>
#include <utlist.h>

#include "agent/control/serial/baton.h"
#include "agent/control/serial/ending.h"
#include "agent/control/serial/mail.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/slots.h"
#include "agent/control/serial/threads.h"
#include "agent/core/actor.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

static const char *const roots[] = {"java/lang/TaktCarrier.perform", "java/lang/TaktCarrier.serve"};

takt_crew *takt_crew_new(takt_serial *serial, JNIEnv *jni, jobject owner, jobject carrier,
                         uint32_t width, bool ordered) {
    takt_crew *crew = calloc(1, sizeof *crew);
    if (!crew)
        return NULL;
    crew->owner = (*jni)->NewGlobalRef(jni, owner);
    crew->carrier = (*jni)->NewGlobalRef(jni, carrier);
    crew->pool = takt_job_pool_new(serial->scheduler, width, ordered, crew);
    LL_APPEND(serial->crews, crew);
    return crew;
}

takt_crew *takt_crew_find(const takt_serial *serial, JNIEnv *jni, jobject owner) {
    takt_crew *crew;
    LL_FOREACH(serial->crews, crew) {
        if (!crew->is_closed && (*jni)->IsSameObject(jni, crew->owner, owner))
            break;
    }
    return crew;
}

static void crew_free(takt_serial *serial, JNIEnv *jni, takt_crew *crew) {
    LL_DELETE(serial->crews, crew);
    HASH_CLEAR(hh, crew->timers);
    (*jni)->DeleteGlobalRef(jni, crew->owner);
    (*jni)->DeleteGlobalRef(jni, crew->carrier);
    free(crew);
}

void takt_crews_free(takt_serial *serial) {
    while (serial->crews)
        crew_free(serial, takt_jvm_jni(), serial->crews);
}

static void dismiss_if_done(takt_serial *serial, JNIEnv *jni, takt_crew *crew) {
    if (!crew->is_closed || !takt_job_pool_is_quiet(crew->pool))
        return;
    takt_runner *carrier;
    LL_FOREACH2(crew->carriers, carrier, next_carrier) {
        takt_runner_detach(carrier, jni);
        carrier->is_dismissed = true;
        if (serial->spare == carrier)
            serial->spare = NULL;
        if (serial->holder != carrier)
            sem_post(&carrier->baton);
    }
    takt_job_pool_free(serial->scheduler, crew->pool);
    crew_free(serial, jni, crew);
}

void takt_crew_close(takt_serial *serial, JNIEnv *jni, takt_crew *crew) {
    crew->is_closed = true;
    dismiss_if_done(serial, jni, crew);
}

takt_runner *takt_crew_idle_carrier(const takt_crew *crew) {
    takt_runner *carrier = crew->carriers;
    while (carrier && carrier->is_busy)
        carrier = carrier->next_carrier;
    return carrier;
}

void takt_crew_enlist(takt_serial *serial, JNIEnv *jni, takt_thread *thread) {
    takt_crew *crew = serial->order.pool;
    takt_runner *carrier = takt_runner_new(serial, TAKT_RUNNER_CARRIER, NULL);
    if (!carrier)
        return;
    takt_runner_attach(carrier, jni, thread);
    carrier->crew = crew;
    LL_APPEND2(crew->carriers, carrier, next_carrier);
}

void takt_crew_hire(takt_runner *conductor, takt_crew *crew) {
    takt_serial *serial = conductor->serial;
    JNIEnv *jni = conductor->thread->jni;
    takt_serial_leave(serial);
    (*jni)->CallVoidMethod(jni, crew->carrier, takt_java.spawn);
    takt_java_threw(jni);
    takt_acquire(&serial->lock);
    takt_runner *carrier = takt_crew_idle_carrier(crew);
    if (!carrier)
        takt_ending_by_failure(serial, "the JVM could not start another thread for a pool");
    takt_baton_give(serial, carrier);
}

static takt_job *job_new(takt_serial *serial, JNIEnv *jni, jobject work) {
    takt_job *job = malloc(sizeof *job);
    jobject kept = job ? (*jni)->NewGlobalRef(jni, work) : NULL;
    if (!kept) {
        free(job);
        takt_scheduler_fail(serial->scheduler);
        return NULL;
    }
    job->work = kept;
    job->is_mailbox = job->is_timer = job->is_kept = false;
    job->letter = NULL;
    return job;
}

takt_job *takt_job_new(takt_serial *serial, takt_runner *creator, JNIEnv *jni, jobject work,
                       takt_step_kind kind) {
    takt_id id = takt_serial_next_id(serial, creator);
    bool is_timer = kind == TAKT_STEP_TIMER;
    takt_effect effect = {.kind = is_timer ? TAKT_EFFECT_TIMER : TAKT_EFFECT_TASK, .target = id};
    uint64_t ordinal = takt_runner_note(creator, effect);
    takt_party *party = takt_party_new(serial->scheduler, id, kind);
    takt_job *job = party ? job_new(serial, jni, work) : NULL;
    if (!job)
        return NULL;
    takt_party_set_cause(party, ordinal ? takt_scheduler_owner(serial->scheduler) : 0, ordinal);
    job->party = party;
    job->is_timer = is_timer;
    takt_account_init(&job->account, id, takt_root_task());
    return job;
}

takt_job *takt_mailbox_job_new(takt_serial *serial, JNIEnv *jni, jobject mailbox,
                               takt_party *actor) {
    takt_job *job = job_new(serial, jni, mailbox);
    if (job) {
        job->party = actor;
        job->is_mailbox = true;
    }
    return job;
}

takt_job *takt_dead_letter_job_new(takt_serial *serial, const takt_step *step,
                                   takt_parcel *letter) {
    takt_party *party = takt_party_new(serial->scheduler, step->owner, step->kind);
    takt_job *job = party ? calloc(1, sizeof *job) : NULL;
    if (!job) {
        takt_scheduler_fail(serial->scheduler);
        return NULL;
    }
    takt_party_set_cause(party, step->sender, step->ordinal);
    job->party = party;
    job->letter = letter;
    takt_account_init(&job->account, step->owner, takt_root_task());
    return job;
}

void takt_crew_set_timer(takt_serial *serial, takt_crew *crew, takt_job *timer,
                         uint64_t deadline_ns, bool behind) {
    HASH_ADD(hh, crew->timers, account.owner.id, sizeof(takt_id), timer);
    if (!timer->hh.tbl)
        takt_scheduler_fail(serial->scheduler);
    takt_scheduler_set_timer(serial->scheduler, timer->party, crew->pool, timer, deadline_ns,
                             behind);
}

void takt_job_free(JNIEnv *jni, takt_job *job) {
    if (job->letter)
        takt_mail_drop(NULL, job->letter);
    (*jni)->DeleteGlobalRef(jni, job->work);
    free(job);
}

void takt_job_drop(void *serial, void *job) {
    (void)serial;
    takt_job_free(takt_jvm_jni(), job);
}

static void run_job(takt_runner *carrier, takt_job *job) {
    takt_serial *serial = carrier->serial;
    takt_thread *thread = carrier->thread;
    JNIEnv *jni = thread->jni;
    if (serial->spare == carrier)
        serial->spare = NULL;
    carrier->is_busy = true;
    carrier->has_delivered = false;
    serial->running = carrier;
    takt_turn_start(serial->scheduler, carrier->strand);
    if (job->is_timer)
        HASH_DELETE(hh, carrier->crew->timers, job);
    if (!job->is_mailbox) {
        takt_party_retire(serial->scheduler, job->party);
        takt_account_enter(&job->account, thread, 0);
    }

    takt_serial_leave(serial);
    if (job->letter)
        takt_mail_bury(jni, job->letter);
    else
        (*jni)->CallStaticVoidMethod(jni, takt_java.carrier, takt_java.perform, job->work);
    takt_java_threw(jni);
    if (!takt_runner_enter(takt_thread_current())) {
        takt_acquire(&serial->lock);
        return;
    }

    if (!job->is_mailbox) {
        takt_runner_catch_up(carrier);
        takt_runner_charge(carrier);
        takt_thread_leave(thread);
    }
    if (!job->is_kept)
        takt_job_free(jni, job);
    takt_monitors_release(carrier);
    takt_turn_finish(serial->scheduler);
    serial->running = NULL;
    carrier->is_busy = false;
    serial->spare = carrier;
    dismiss_if_done(serial, jni, carrier->crew);
}

static void JNICALL serve(JNIEnv *jni, jclass bridge) {
    (void)bridge;
    takt_runner *none;
    takt_serial *serial = takt_serial_enter(takt_thread_current(), &none);
    if (!serial)
        return;
    takt_thread *thread = takt_thread_current();
    takt_runner *carrier = takt_runner_of(jni, thread->object);
    thread->scheduler = carrier;
    for (bool has_baton = false; carrier && !serial->has_ended;) {
        if (!has_baton)
            takt_baton_await(carrier);
        if (carrier->is_dismissed)
            break;
        if (serial->order.kind == TAKT_DECISION_MOVE)
            takt_mail_deliver(carrier, serial->order.parcel);
        else
            run_job(carrier, serial->order.job);
        if (serial->has_ended)
            break;
        has_baton = takt_baton_pass(serial, carrier) || carrier->is_dismissed;
    }
    thread->scheduler = NULL;
    if (carrier && carrier->is_dismissed)
        takt_runner_free(carrier);
    takt_serial_leave(serial);
}

static void JNICALL open_crew(JNIEnv *jni, jobject carrier, jobject owner, jint width,
                              jboolean ordered) {
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(takt_thread_current(), &runner);
    if (!serial)
        return;
    if (!takt_crew_find(serial, jni, owner))
        takt_crew_new(serial, jni, owner, carrier, (uint32_t)width, ordered);
    takt_serial_leave(serial);
}

static void JNICALL close_crew(JNIEnv *jni, jclass bridge, jobject owner) {
    (void)bridge;
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(takt_thread_current(), &runner);
    if (!serial)
        return;
    takt_crew *crew = takt_crew_find(serial, jni, owner);
    if (crew)
        takt_crew_close(serial, jni, crew);
    takt_serial_leave(serial);
}

takt_id takt_serial_submit(takt_thread *thread, JNIEnv *jni, const takt_submission *submission) {
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(thread, &runner);
    if (!serial)
        return 0;
    const takt_actor *actor = submission->actor;
    if (!actor)
        takt_runner_catch_up_to_act(runner);
    takt_crew *crew = takt_crew_find(serial, jni, submission->executor);
    takt_job *job = NULL;
    if (crew)
        job = actor ? takt_mailbox_job_new(serial, jni, submission->work, actor->party)
                    : takt_job_new(serial, runner, jni, submission->work, TAKT_STEP_TASK);
    if (job) {
        takt_scheduler_submit(serial->scheduler, job->party, crew->pool, job,
                              takt_runner_is_acting(runner));
        if (!runner)
            takt_serial_intrusion(serial, "gave work to a pool");
    }
    takt_id id = !job ? 0 : actor ? 1 : job->account.owner.id;
    takt_serial_leave(serial);
    return id;
}

static jboolean JNICALL is_busy(JNIEnv *jni, jclass bridge, jobject pool) {
    (void)bridge;
    takt_runner *runner = takt_runner_enter(takt_thread_current());
    if (!runner)
        return false;
    const takt_crew *crew = takt_crew_find(runner->serial, jni, pool);
    bool busy = crew && crew != runner->crew && !takt_job_pool_is_quiet(crew->pool);
    takt_serial_leave(runner->serial);
    return busy;
}

/* Returns the change that it made, for the hook to undo. */
static jlong JNICALL compensate(JNIEnv *jni, jclass bridge, jint change) {
    (void)jni, (void)bridge;
    takt_runner *runner = change ? takt_runner_enter(takt_thread_current()) : NULL;
    if (!runner)
        return 0;
    bool applies = runner->is_busy;
    if (applies)
        takt_turn_compensate(runner->serial->scheduler, change);
    takt_serial_leave(runner->serial);
    return applies ? change : 0;
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktCarrier, open, open_crew), TAKT_NATIVE(TaktCarrier, close, close_crew),
    TAKT_NATIVE(TaktCarrier, isBusy, is_busy), TAKT_NATIVE(TaktCarrier, compensate, compensate),
    TAKT_NATIVE(TaktCarrier, serve, serve),
};

void takt_crews_load(takt_setup *setup) {
    takt_setup_roots(setup, roots, TAKT_COUNT(roots));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
