#include "agent/control/serial/conductor.h"

#include <errno.h>

#include "agent/control/order/order.h"
#include "agent/control/serial/baton.h"
#include "agent/control/serial/crew.h"
#include "agent/control/serial/ending.h"
#include "agent/control/serial/hang.h"
#include "agent/control/serial/mail.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/pilot.h"
#include "agent/control/serial/rearrange.h"
#include "agent/control/serial/threads.h"
#include "agent/hooks/jdk/memory.h"
#include "agent/jvm/java.h"

/* How long `until=idle` gives a line that is already on its way to standard input. */
#define STDIN_PATIENCE_NS TAKT_NS_PER_SECOND
#define EXIT_PATIENCE_NS (3 * TAKT_NS_PER_SECOND)

/* Returns false if there was no news within `limit_ns`. */
static bool await_news(takt_serial *serial, uint64_t limit_ns) {
    if (serial->has_news)
        return true;
    if (limit_ns == TAKT_NEVER)
        return pthread_cond_wait(&serial->news, &serial->lock.mutex) == 0;
    struct timespec until = takt_real_time_after(limit_ns);
    return pthread_cond_timedwait(&serial->news, &serial->lock.mutex, &until) != ETIMEDOUT;
}

static void wait_in_replay(takt_serial *serial) {
    bool may_come =
        serial->outsiders || serial->stalled || serial->order.expected->owner == takt_exit_id(0);
    if (serial->order.strand)
        await_news(serial, TAKT_NEVER);
    else if (!may_come || !await_news(serial, serial->options->stall_ns))
        takt_scheduler_give_up(serial->scheduler);
}

static void wait_for_outside(takt_serial *serial) {
    uint64_t limit = serial->order.wait_ns;
    bool ends_if_silent = limit == TAKT_NEVER && !serial->stalled &&
                          (serial->options->until.kind == TAKT_UNTIL_IDLE || serial->hint);
    if (ends_if_silent)
        limit = serial->outsiders || serial->reading_other ? serial->options->stall_ns
                                                           : STDIN_PATIENCE_NS;
    uint64_t start = takt_real_time_ns();
    if (!await_news(serial, limit) && ends_if_silent && !serial->has_ended)
        takt_ending_by_until(serial);
    takt_scheduler_waited(serial->scheduler, takt_real_time_ns() - start);
}

static void wait_for_step(takt_runner *conductor) {
    takt_serial *serial = conductor->serial;
    if (serial->dying) {
        takt_threads_bury(conductor);
    } else if (serial->has_news || takt_threads_are_settling(serial)) {
        pthread_cond_broadcast(&serial->changed);
        await_news(serial, TAKT_NEVER);
    } else if (serial->script) {
        wait_in_replay(serial);
    } else {
        wait_for_outside(serial);
    }
}

/* It is no hang yet if the collector's threads may still wake whoever waits. */
static void wait_for_collector(takt_serial *serial) {
    takt_buffer waiters = {0};
    if (takt_memory_aftermath_ns() && takt_hang_append(&waiters, serial))
        await_news(serial, takt_memory_aftermath_ns());
    takt_buffer_free(&waiters);
}

static void wait_in_silence(takt_serial *serial) {
    wait_for_collector(serial);
    /* After a parallel trace, threads beyond the schedule decide when the JVM begins to exit. */
    if (takt_order && !serial->keeping_alive && !serial->is_exiting)
        await_news(serial, EXIT_PATIENCE_NS);
    if (!serial->has_news && !serial->has_ended)
        takt_ending_by_silence(serial);
    await_news(serial, TAKT_NEVER);
}

static void raise_signal(takt_runner *conductor) {
    takt_serial *serial = conductor->serial;
    JNIEnv *jni = conductor->thread->jni;
    if (!serial->is_signal_raised) {
        serial->is_signal_raised = true;
        jint signal = serial->order.signal;
        takt_serial_leave(serial);
        (*jni)->CallStaticVoidMethod(jni, takt_java.serial, takt_java.raise, signal);
        bool failed = takt_java_threw(jni);
        takt_acquire(&serial->lock);
        if (failed)
            takt_scheduler_fail(serial->scheduler);
    } else if (!await_news(serial, serial->options->stall_ns)) {
        takt_scheduler_give_up(serial->scheduler);
    }
}

/* Returns whether the conductor still has the baton. */
static bool carry_out(takt_runner *conductor) {
    takt_serial *serial = conductor->serial;
    switch (serial->order.kind) {
    case TAKT_DECISION_MOVE:
        takt_mail_deliver(conductor, serial->order.parcel);
        break;
    case TAKT_DECISION_START:
        takt_crew_hire(conductor, serial->order.pool);
        return false;
    case TAKT_DECISION_RESUME:
        takt_monitors_grant(conductor, serial->order.strand);
        return false;
    case TAKT_DECISION_WAIT:
        wait_for_step(conductor);
        break;
    case TAKT_DECISION_SIGNAL:
        raise_signal(conductor);
        break;
    case TAKT_DECISION_QUIET:
        wait_in_silence(serial);
        break;
    case TAKT_DECISION_HOLD:
        TAKT_TELL_PILOT(hold, serial);
        break;
    case TAKT_DECISION_REARRANGE:
        takt_mailbox_rearrange(conductor);
        break;
    case TAKT_DECISION_BURY:
    case TAKT_DECISION_STOP:
        return false;
    }
    return !serial->has_ended && takt_baton_pass(serial, conductor);
}

static void JNICALL conduct(jvmtiEnv *jvmti, JNIEnv *jni, void *argument) {
    (void)jvmti, (void)jni;
    takt_runner *conductor = argument;
    takt_serial *serial = conductor->serial;
    takt_thread *thread = takt_thread_current();
    takt_acquire(&serial->lock);
    if (serial->has_ended) {
        takt_serial_excuse_helper(serial);
        return;
    }
    if (!thread)
        takt_ending_by_failure(serial, "the scheduler ran out of memory");
    thread->stays = false;
    takt_thread_hide(thread);
    thread->makes_workers = true;
    conductor->thread = thread;
    thread->scheduler = conductor;
    while (!serial->has_ended) {
        takt_baton_await(conductor);
        while (!serial->has_ended && carry_out(conductor))
            continue;
    }
    thread->scheduler = NULL;
    takt_serial_excuse_helper(serial);
}

takt_error takt_conductor_start(takt_serial *serial, JNIEnv *jni) {
    serial->conductor = takt_runner_new(serial, TAKT_RUNNER_CONDUCTOR, NULL);
    if (!serial->conductor)
        return takt_error_no_memory();
    serial->helpers++;
    return takt_java_start_helper(jni, "takt-conductor", conduct, serial->conductor);
}
