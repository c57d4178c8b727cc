#include "agent/control/serial/monitors.h"

#include <utlist.h>

#include "agent/control/serial/baton.h"
#include "agent/control/serial/ending.h"
#include "agent/control/serial/parking.h"
#include "agent/control/serial/slots.h"
#include "agent/control/serial/threads.h"
#include "agent/hooks/jdk/waiting.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

#define EACH_WATCHER(serial, watcher) DL_FOREACH2((serial)->watchers, watcher, later_watcher)

static bool watch(takt_runner *runner, jobject monitor, takt_runner *holder) {
    JNIEnv *jni = runner->thread->jni;
    runner->monitor = (*jni)->NewGlobalRef(jni, monitor);
    if (!runner->monitor)
        return false;
    runner->monitor_holder = holder;
    runner->is_notified = false;
    runner->is_refused = false;
    runner->is_granted = false;
    DL_APPEND2(runner->serial->watchers, runner, earlier_watcher, later_watcher);
    return true;
}

static void unwatch(takt_runner *runner) {
    JNIEnv *jni = runner->thread->jni;
    DL_DELETE2(runner->serial->watchers, runner, earlier_watcher, later_watcher);
    (*jni)->DeleteGlobalRef(jni, runner->monitor);
    runner->monitor = NULL;
}

static void mark_free(takt_runner *watcher) {
    watcher->monitor_holder = NULL;
    if (watcher->wait == TAKT_WAIT_MONITOR || watcher->is_refused)
        takt_strand_wake(watcher->serial->scheduler, watcher->strand);
}

void takt_monitors_review(takt_runner *runner) {
    JNIEnv *jni = runner->thread->jni;
    takt_runner *watcher;
    EACH_WATCHER(runner->serial, watcher) {
        if (watcher == runner)
            continue;
        bool is_released = runner->wait == TAKT_WAIT_NOTIFY &&
                           (*jni)->IsSameObject(jni, runner->monitor, watcher->monitor);
        if (!is_released && takt_java_holds_lock(jni, watcher->monitor))
            watcher->monitor_holder = runner;
        else if (watcher->monitor_holder == runner)
            mark_free(watcher);
    }
}

void takt_monitors_release(takt_runner *runner) {
    takt_runner *watcher;
    EACH_WATCHER(runner->serial, watcher) {
        if (watcher->monitor_holder == runner)
            mark_free(watcher);
    }
}

bool takt_monitors_refuse(takt_serial *serial) {
    takt_runner *chosen = serial->order.strand;
    if (serial->order.kind != TAKT_DECISION_RESUME || !chosen->monitor || !chosen->monitor_holder)
        return false;
    chosen->is_refused = true;
    takt_turn_block(serial->scheduler, TAKT_NEVER);
    return true;
}

takt_runner *takt_monitors_holder(takt_serial *serial, JNIEnv *jni, jobject monitor) {
    takt_runner *watcher;
    EACH_WATCHER(serial, watcher) {
        if ((*jni)->IsSameObject(jni, watcher->monitor, monitor))
            return watcher->monitor_holder == serial->running ? NULL : watcher->monitor_holder;
    }
    jvmtiMonitorUsage usage;
    if ((*jni)->PushLocalFrame(jni, 16) != 0) {
        takt_java_threw(jni);
        return NULL;
    }
    takt_runner *holder = NULL;
    if (TAKT_JVMTI(GetObjectMonitorUsage, monitor, &usage) == JVMTI_ERROR_NONE) {
        holder = usage.owner ? takt_runner_of(jni, usage.owner) : NULL;
        takt_jvm_release(usage.waiters);
        takt_jvm_release(usage.notify_waiters);
    }
    (*jni)->PopLocalFrame(jni, NULL);
    return holder;
}

void takt_monitors_contended(takt_thread *thread, jobject monitor) {
    takt_runner *runner = takt_runner_enter_to_block(thread);
    if (!runner)
        return;
    takt_runner *holder = takt_monitors_holder(runner->serial, thread->jni, monitor);
    if (holder && holder != runner && watch(runner, monitor, holder)) {
        if (!runner->serial->options->parallel)
            takt_runner_block(runner, TAKT_WAIT_MONITOR, TAKT_NEVER);
        else if (!takt_runner_step_aside(runner, TAKT_WAIT_MONITOR, TAKT_ENDING_PAUSED))
            takt_baton_await(runner);
        runner->wait = TAKT_WAIT_NONE;
        unwatch(runner);
    }
    takt_serial_leave(runner->serial);
}

bool takt_monitors_notify(takt_serial *serial, JNIEnv *jni, jobject monitor, bool all) {
    bool any = false;
    takt_runner *watcher;
    EACH_WATCHER(serial, watcher) {
        if (watcher->wait != TAKT_WAIT_NOTIFY || watcher->is_notified || watcher->is_refused ||
            !takt_strand_is_blocked(watcher->strand) ||
            !(*jni)->IsSameObject(jni, watcher->monitor, monitor))
            continue;
        watcher->is_notified = any = true;
        takt_strand_wake(serial->scheduler, watcher->strand);
        if (!all)
            break;
    }
    return any;
}

void takt_serial_notify(takt_thread *thread, JNIEnv *jni, jobject monitor, bool all) {
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(thread, &runner);
    if (!serial)
        return;
    if (takt_monitors_notify(serial, jni, monitor, all)) {
        takt_runner_expose(runner, false);
        if (!runner)
            takt_serial_intrusion(serial, "woke a thread");
    }
    takt_serial_leave(serial);
}

void takt_monitors_grant(takt_runner *conductor, takt_runner *waiter) {
    takt_serial *serial = conductor->serial;
    JNIEnv *jni = conductor->thread->jni;
    jobject monitor = (*jni)->NewLocalRef(jni, waiter->monitor);
    takt_serial_leave(serial);
    conductor->thread->scheduler = NULL;
    (*jni)->MonitorEnter(jni, monitor);

    /* The waiter reads its flag with the monitor held, so it cannot run before this is over. */
    takt_acquire(&serial->lock);
    waiter->is_granted = true;
    takt_baton_hand(serial, waiter);
    takt_release(&serial->lock);

    (*jni)->CallVoidMethod(jni, monitor, takt_java.notify_all);
    takt_java_threw(jni);
    (*jni)->MonitorExit(jni, monitor);
    (*jni)->DeleteLocalRef(jni, monitor);
    conductor->thread->scheduler = conductor;
    takt_acquire(&serial->lock);
}

/* Waits inside the JVM, which alone can free the monitor. Until the grant the thread counts as an
 * outsider, since it runs without the baton. */
static void await_grant(takt_runner *runner, jobject monitor) {
    takt_thread *thread = runner->thread;
    JNIEnv *jni = thread->jni;
    bool was_interrupted = false;
    takt_serial_leave(runner->serial);
    takt_thread_hide(thread);
    thread->scheduler = NULL;
    while (!runner->is_granted) {
        takt_really_wait_on(jni, monitor, 0);
        was_interrupted |= takt_java_threw(jni);
    }
    thread->scheduler = runner;
    if (was_interrupted) {
        (*jni)->CallNonvirtualVoidMethod(jni, thread->object, takt_java.thread,
                                         takt_java.interrupt);
        takt_java_threw(jni);
    }
    takt_thread_unhide(thread);
    takt_acquire(&runner->serial->lock);
}

void takt_monitors_pause(takt_runner *runner, jobject monitor, takt_ending ending) {
    if (!watch(runner, monitor, NULL)) {
        takt_scheduler_fail(runner->serial->scheduler);
        takt_ending_by_scheduler(runner->serial);
    }
    if (!takt_runner_step_aside(runner, TAKT_WAIT_NOTIFY, ending))
        await_grant(runner, monitor);
    runner->wait = TAKT_WAIT_NONE;
    unwatch(runner);
}

bool takt_monitors_wait(takt_runner *runner, jobject monitor, uint64_t deadline_ns) {
    if (!watch(runner, monitor, NULL))
        return true;
    if (!takt_runner_stop(runner, TAKT_WAIT_NOTIFY, deadline_ns))
        await_grant(runner, monitor);
    runner->wait = TAKT_WAIT_NONE;
    unwatch(runner);
    return runner->is_notified;
}
