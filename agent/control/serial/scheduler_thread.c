#include "agent/control/serial/scheduler_thread.h"

#include <errno.h>

#include "agent/control/order/order.h"
#include "agent/control/serial/baton.h"
#include "agent/control/serial/carriers.h"
#include "agent/control/serial/ending.h"
#include "agent/control/serial/hang.h"
#include "agent/control/serial/mail.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/pilot.h"
#include "agent/control/serial/pools.h"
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
    if (serial->order.scheduled)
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

static void wait_for_step(takt_managed_thread *scheduler_thread) {
    takt_serial *serial = scheduler_thread->serial;
    if (serial->dying) {
        takt_threads_bury(scheduler_thread);
    } else if (serial->has_news || takt_threads_are_settling(serial)) {
        pthread_cond_broadcast(&serial->changed);
        await_news(serial, TAKT_NEVER);
    } else if (serial->recorded) {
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

static void raise_signal(takt_managed_thread *scheduler_thread) {
    takt_serial *serial = scheduler_thread->serial;
    JNIEnv *jni = scheduler_thread->thread->jni;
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

/* Returns whether the scheduler thread still has the baton. */
static bool carry_out(takt_managed_thread *scheduler_thread) {
    takt_serial *serial = scheduler_thread->serial;
    switch (serial->order.kind) {
    case TAKT_DECISION_MOVE:
        takt_mail_deliver(scheduler_thread, serial->order.pending);
        break;
    case TAKT_DECISION_START:
        takt_pool_hire(scheduler_thread, serial->order.pool);
        return false;
    case TAKT_DECISION_RESUME:
        if (takt_managed_platform_thread(serial->order.scheduled))
            takt_monitors_grant(scheduler_thread, serial->order.scheduled);
        else
            takt_carriers_hire(scheduler_thread);
        return false;
    case TAKT_DECISION_WAIT:
        wait_for_step(scheduler_thread);
        break;
    case TAKT_DECISION_SIGNAL:
        raise_signal(scheduler_thread);
        break;
    case TAKT_DECISION_QUIET:
        wait_in_silence(serial);
        break;
    case TAKT_DECISION_HOLD:
        TAKT_TELL_PILOT(hold, serial);
        break;
    case TAKT_DECISION_REARRANGE:
        takt_mailbox_rearrange(scheduler_thread);
        break;
    case TAKT_DECISION_BURY:
    case TAKT_DECISION_STOP:
        return false;
    }
    return !serial->has_ended && takt_baton_pass(serial, scheduler_thread);
}

static void JNICALL conduct(jvmtiEnv *jvmti, JNIEnv *jni, void *argument) {
    (void)jvmti, (void)jni;
    takt_managed_thread *scheduler_thread = argument;
    takt_serial *serial = scheduler_thread->serial;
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
    scheduler_thread->thread = thread;
    thread->scheduler = scheduler_thread;
    while (!serial->has_ended) {
        takt_baton_await(scheduler_thread);
        while (!serial->has_ended && carry_out(scheduler_thread))
            continue;
    }
    thread->scheduler = NULL;
    takt_serial_excuse_helper(serial);
}

takt_error takt_scheduler_thread_start(takt_serial *serial, JNIEnv *jni) {
    serial->scheduler_thread = takt_managed_new(serial, TAKT_MANAGED_SCHEDULER_THREAD, NULL);
    if (!serial->scheduler_thread)
        return takt_error_no_memory();
    serial->helpers++;
    return takt_java_start_helper(jni, "takt-scheduler", conduct, serial->scheduler_thread);
}
