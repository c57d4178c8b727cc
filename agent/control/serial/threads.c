#include "agent/control/serial/threads.h"

#include <sched.h>
#include <string.h>

#include "agent/control/order/order.h"
#include "agent/control/serial/baton.h"
#include "agent/control/serial/crew.h"
#include "agent/control/serial/ending.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/slots.h"
#include "agent/hooks/jdk/threads.h"
#include "agent/hooks/jdk/waiting.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

/* A thread cannot finish dying while a paused runner holds its monitor. */
#define BURIAL_PATIENCE_NS (5 * TAKT_NS_PER_SECOND)
#define BURIAL_GLANCE_NS (2 * TAKT_NS_PER_MS)
#define SERVICE_PATIENCE_NS (60 * TAKT_NS_PER_SECOND)

enum {
    NAP_MS = 10
};

/* Marks the context of an outsider that the scheduler waits for. */
static _Thread_local takt_serial *counted_as_outsider;

takt_runner *takt_runner_of(JNIEnv *jni, jthread thread) {
    takt_runner *runner = takt_from_handle((*jni)->GetLongField(jni, thread, takt_java.runner));
    if (runner && runner->serial != takt_serial_current() && takt_serial_current())
        takt_ending_by_failure(takt_serial_current(),
                               "the program needs a thread that an earlier run left behind");
    return runner;
}

static bool is_daemon(JNIEnv *jni, jthread thread) {
    jvmtiThreadInfo info;
    if (TAKT_JVMTI(GetThreadInfo, thread, &info) != JVMTI_ERROR_NONE)
        return true;
    takt_jvm_release(info.name);
    (*jni)->DeleteLocalRef(jni, info.thread_group);
    (*jni)->DeleteLocalRef(jni, info.context_class_loader);
    return info.is_daemon;
}

void takt_runner_attach(takt_runner *runner, JNIEnv *jni, takt_thread *thread) {
    runner->thread = thread;
    runner->keeps_jvm_alive = !is_daemon(jni, thread->object);
    runner->serial->keeping_alive += runner->keeps_jvm_alive;
    (*jni)->SetLongField(jni, thread->object, takt_java.runner, takt_to_handle(runner));
}

void takt_runner_detach(takt_runner *runner, JNIEnv *jni) {
    runner->serial->keeping_alive -= runner->keeps_jvm_alive;
    runner->keeps_jvm_alive = false;
    (*jni)->SetLongField(jni, runner->thread->object, takt_java.runner, 0);
}

takt_runner *takt_threads_enlist(takt_serial *serial, JNIEnv *jni, takt_thread *thread, takt_id id,
                                 takt_step_kind kind) {
    takt_party *party = takt_party_new(serial->scheduler, id, kind);
    takt_runner *runner = party ? takt_runner_new(serial, TAKT_RUNNER_THREAD, party) : NULL;
    if (!runner)
        return NULL;
    takt_runner_attach(runner, jni, thread);

    takt_buffer name = {0};
    takt_thread_append_name(&name, thread->object);
    takt_owner_description description = {.id = id,
                                          .kind = TAKT_OWNER_THREAD,
                                          .creator = thread->creator,
                                          .path = takt_buffer_text(&name)};
    takt_trace_writer_owner(takt_run_writer(serial->run), &description);
    takt_buffer_free(&name);
    return runner;
}

void takt_threads_begin(takt_serial *serial, takt_thread *main_thread) {
    takt_runner *runner = takt_threads_enlist(serial, main_thread->jni, main_thread,
                                              main_thread->own.id, TAKT_STEP_THREAD);
    if (!runner)
        return;
    main_thread->scheduler = runner;
    runner->has_arrived = true;
    takt_strand_wake(serial->scheduler, runner->strand);
    if (!takt_baton_pass(serial, runner))
        takt_baton_await(runner);
}

/* A service thread is no runner, so its end would wake nobody who joins it. Its starter waits for
 * it here, within the turn. */
static void await_service(takt_runner *starter, jthread started) {
    takt_serial *serial = starter->serial;
    takt_thread *thread = starter->thread;
    uint64_t limit = takt_real_time_ns() + SERVICE_PATIENCE_NS;
    while (takt_thread_is_alive(started) && takt_real_time_ns() < limit) {
        serial->progress++;
        takt_serial_leave(serial);
        /* Thread.start holds the monitor, which the thread needs in order to end. */
        thread->scheduler = NULL;
        takt_really_wait_on(thread->jni, started, NAP_MS);
        takt_java_threw(thread->jni);
        thread->scheduler = starter;
        takt_acquire(&serial->lock);
    }
}

static void schedule_thread(takt_runner *creator, JNIEnv *jni, takt_thread *thread) {
    takt_serial *serial = creator->serial;
    takt_id id = thread->creator ? thread->own.id : takt_serial_next_id(serial, creator);
    takt_runner *runner = takt_threads_enlist(serial, jni, thread, id, TAKT_STEP_THREAD);
    if (!runner)
        return;
    takt_effect effect = {.kind = TAKT_EFFECT_THREAD, .target = id};
    uint64_t ordinal = takt_runner_note(creator, effect);
    takt_party_set_cause(runner->party, takt_scheduler_owner(serial->scheduler), ordinal);
    takt_scheduler_start_thread(serial->scheduler, runner->strand, takt_runner_is_acting(creator));
}

/* The lock is held throughout, so the new thread finds its runner when it first takes it. */
void takt_serial_start_thread(takt_thread *starter, JNIEnv *jni, jthread object,
                              takt_thread_starter *start) {
    takt_runner *creator = takt_runner_enter(starter);
    if (!creator) {
        start(jni, object);
        return;
    }
    takt_serial *serial = creator->serial;
    takt_thread *thread = takt_thread_of(jni, object);
    bool is_managed = thread && takt_is_program_thread(thread);
    /* A delivery, whoever makes it, may start a worker of the receiver's executor. */
    bool is_carrier = creator->role == TAKT_RUNNER_CONDUCTOR && !creator->delivering;
    if (takt_order && !is_carrier)
        is_managed = is_managed && thread->creator && takt_order_has_effect_of(starter);
    if (is_managed)
        takt_runner_catch_up_to_act(creator);

    /* A failed start builds an exception, whose hooks must not ask for the lock. */
    creator->thread->scheduler = NULL;
    start(jni, object);
    creator->thread->scheduler = creator;
    if (is_managed && !(*jni)->ExceptionCheck(jni)) {
        if (is_carrier)
            takt_crew_enlist(serial, jni, thread);
        else
            schedule_thread(creator, jni, thread);
    } else if (!(*jni)->ExceptionCheck(jni) && takt_is_joined_service_thread(object)) {
        await_service(creator, object);
    }
    takt_serial_leave(serial);
}

void takt_threads_started(takt_thread *thread) {
    takt_runner *none;
    takt_serial *serial = takt_serial_enter(thread, &none);
    if (!serial)
        return;
    takt_runner *runner = takt_runner_of(thread->jni, thread->object);
    if (runner && runner->role == TAKT_RUNNER_CARRIER) {
        takt_thread_hide(thread);
    } else if (runner) {
        thread->scheduler = runner;
        runner->has_arrived = true;
        takt_baton_await(runner);
    } else if (!takt_order && takt_is_program_thread(thread)) {
        counted_as_outsider = serial;
        serial->outsiders++;
        takt_scheduler_count_outsiders(serial->scheduler, 1);
        takt_serial_intrusion(serial, "has started");
    } else {
        thread->stays = true;
    }
    takt_serial_leave(serial);
}

static void retire(takt_runner *runner) {
    takt_serial *serial = runner->serial;
    takt_thread *thread = runner->thread;
    JNIEnv *jni = thread->jni;
    /* Whoever joins it must find its messages in their mailboxes. */
    takt_runner_catch_up(runner);
    if (takt_turn_has_pending_sends(serial->scheduler))
        takt_runner_pause(runner, TAKT_ENDING_PAUSED);

    takt_runner_charge(runner);
    takt_monitors_release(runner);
    takt_turn_finish(serial->scheduler);
    takt_party_retire(serial->scheduler, runner->party);
    takt_runner_detach(runner, jni);
    thread->scheduler = NULL;
    takt_runner_free(runner);
    serial->dying = (*jni)->NewGlobalRef(jni, thread->object);
    takt_baton_pass(serial, NULL);
}

/* The thread that ran a suite keeps the baton too, and goes on. */
static void withdraw(takt_runner *runner) {
    takt_serial *serial = runner->serial;
    takt_acquire(&serial->lock);
    if (serial->running == runner) {
        takt_runner_detach(runner, runner->thread->jni);
        serial->running = serial->holder = NULL;
        runner->thread->scheduler = NULL;
        runner->thread = NULL;
    }
    takt_release(&serial->lock);
}

void takt_threads_ended(takt_thread *thread) {
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(thread, &runner);
    if (!serial && runner && takt_runs_are_suites())
        withdraw(runner);
    if (!serial)
        return;
    if (runner && runner->is_halting) {
        /* The JVM reports the end of the thread that halts it, which keeps the baton for good. */
        takt_runner_charge(runner);
        serial->running = serial->holder = NULL;
        runner->thread = NULL;
        thread->scheduler = NULL;
    } else if (runner && runner->role == TAKT_RUNNER_THREAD) {
        retire(runner);
    } else if (counted_as_outsider == serial) {
        /* The JVM's own notifyAll will not reach a runner that joins it. */
        takt_monitors_notify(serial, thread->jni, thread->object, true);
        counted_as_outsider = NULL;
        serial->outsiders--;
        takt_scheduler_count_outsiders(serial->scheduler, -1);
        takt_serial_announce(serial);
    }
    takt_serial_leave(serial);
}

bool takt_threads_are_settling(const takt_serial *serial) {
    return serial->dying ||
           (!takt_order && !serial->keeping_alive && !serial->outsiders && !serial->is_exiting);
}

bool takt_threads_await_last(void) {
    takt_runner *none;
    takt_serial *serial = takt_serial_enter(takt_thread_current(), &none);
    if (!serial)
        return false;
    while (!serial->has_ended && (serial->dying || !takt_threads_are_settling(serial)))
        pthread_cond_wait(&serial->changed, &serial->lock.mutex);
    bool must_exit = !serial->has_ended;
    takt_release(&serial->lock);
    return must_exit;
}

bool takt_thread_is_alive(jthread thread) {
    jint state = JVMTI_THREAD_STATE_TERMINATED;
    TAKT_JVMTI(GetThreadState, thread, &state);
    return state & JVMTI_THREAD_STATE_ALIVE;
}

static bool dies_within(takt_serial *serial, uint64_t patience_ns) {
    jthread dying = serial->dying;
    takt_serial_leave(serial);
    uint64_t limit = takt_real_time_ns() + patience_ns;
    while (takt_thread_is_alive(dying) && takt_real_time_ns() < limit)
        sched_yield();
    takt_acquire(&serial->lock);
    return !takt_thread_is_alive(dying);
}

void takt_threads_bury(takt_runner *conductor) {
    takt_serial *serial = conductor->serial;
    JNIEnv *jni = conductor->thread->jni;
    jthread dying = serial->dying;
    /* A recorded `join` may pause with the monitor. Its trace says what it saw of the thread. */
    bool is_settled = dies_within(serial, BURIAL_GLANCE_NS) ||
                      (takt_order && takt_monitors_holder(serial, jni, dying));
    if (!is_settled && !dies_within(serial, BURIAL_PATIENCE_NS))
        takt_run_uncontrolled(serial->run, "thread",
                              "a thread ended while another held its monitor");
    takt_monitors_notify(serial, jni, dying, true);
    (*jni)->DeleteGlobalRef(jni, dying);
    serial->dying = NULL;
}

int takt_serial_state_of(takt_thread *thread, JNIEnv *jni, jthread target) {
    enum {
        REAL = -1,
        RUNNABLE = 1,
        BLOCKED,
        WAITING,
        TIMED_WAITING
    };
    takt_runner *caller;
    takt_serial *serial = takt_serial_enter(thread, &caller);
    if (!serial)
        return REAL;
    const takt_runner *runner = takt_runner_of(jni, target);
    jint state = runner ? RUNNABLE : REAL;
    if (runner && takt_strand_is_blocked(runner->strand)) {
        state = runner->is_wait_timed ? TIMED_WAITING : WAITING;
        if (runner->wait == TAKT_WAIT_MONITOR || (runner->monitor && runner->is_refused))
            state = BLOCKED;
    }
    takt_serial_leave(serial);
    return state;
}
