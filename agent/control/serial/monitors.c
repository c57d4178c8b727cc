#include "agent/control/serial/monitors.h"

#include <utlist.h>

#include "agent/control/serial/baton.h"
#include "agent/control/serial/carriers.h"
#include "agent/control/serial/ending.h"
#include "agent/control/serial/parking.h"
#include "agent/control/serial/slots.h"
#include "agent/control/serial/threads.h"
#include "agent/hooks/jdk/waiting.h"
#include "agent/jvm/held_monitors.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

#define EACH_WATCHER(serial, watcher) DL_FOREACH2((serial)->watchers, watcher, later_watcher)

enum {
    /* All but one of those who are woken for a monitor have a turn in vain, and virtual threads may
     * wait in their thousands. */
    MOST_VIRTUAL_CONTENDERS = 16
};

static bool watch(takt_managed_thread *managed, jobject monitor, takt_managed_thread *holder) {
    JNIEnv *jni = managed->thread->jni;
    managed->monitor = (*jni)->NewGlobalRef(jni, monitor);
    if (!managed->monitor)
        return false;
    const takt_managed_thread *first = managed->serial->watchers;
    const takt_managed_thread *last = first ? first->earlier_watcher : NULL;
    managed->crowd = first ? last->crowd + !(*jni)->IsSameObject(jni, last->monitor, monitor) : 0;
    managed->monitor_holder = holder;
    managed->is_notified = false;
    managed->is_refused = false;
    managed->is_granted = false;
    DL_APPEND2(managed->serial->watchers, managed, earlier_watcher, later_watcher);
    return true;
}

static void unwatch(takt_managed_thread *managed) {
    JNIEnv *jni = managed->thread->jni;
    DL_DELETE2(managed->serial->watchers, managed, earlier_watcher, later_watcher);
    (*jni)->DeleteGlobalRef(jni, managed->monitor);
    managed->monitor = NULL;
}

/* `*contenders` counts the virtual threads that are ready to take a free monitor. */
static void wake_if_free(takt_managed_thread *watcher, bool was_held, uint32_t *contenders) {
    if (watcher->monitor_holder || !(watcher->wait == TAKT_WAIT_MONITOR || watcher->is_refused))
        return;
    if (watcher->carrier ? ++*contenders <= MOST_VIRTUAL_CONTENDERS : was_held)
        takt_scheduled_wake(watcher->serial->scheduler, watcher->scheduled);
}

static bool keeps(const takt_managed_thread *managed, jobject monitor) {
    /* It is stuck inside the JVM, and the watchdog asks for it. */
    if (managed->wait == TAKT_WAIT_CLASS)
        return takt_monitor_is_held_by(takt_jvm_jni(), managed->thread->object, monitor,
                                       &(bool){0});
    JNIEnv *jni = managed->thread->jni;
    bool is_released =
        managed->wait == TAKT_WAIT_NOTIFY && (*jni)->IsSameObject(jni, managed->monitor, monitor);
    return !is_released && takt_java_holds_lock(jni, monitor);
}

static void note_holder(takt_managed_thread *managed, bool may_hold) {
    takt_managed_thread *watcher, *asked = NULL;
    bool holds = false;
    uint32_t contenders = 0;
    EACH_WATCHER(managed->serial, watcher) {
        if (watcher == managed)
            continue;
        if (may_hold && (!asked || asked->crowd != watcher->crowd))
            holds = keeps(managed, (asked = watcher)->monitor);
        bool was_held = watcher->monitor_holder == managed;
        if (holds || was_held)
            watcher->monitor_holder = holds ? managed : NULL;
        wake_if_free(watcher, was_held, &contenders);
    }
}

void takt_monitors_review(takt_managed_thread *managed) {
    note_holder(managed, true);
}

void takt_monitors_release(takt_managed_thread *managed) {
    note_holder(managed, false);
}

bool takt_monitors_refuse(takt_serial *serial) {
    takt_managed_thread *chosen = serial->order.scheduled;
    if (serial->order.kind != TAKT_DECISION_RESUME || !chosen->monitor || !chosen->monitor_holder)
        return false;
    chosen->is_refused = true;
    takt_turn_block(serial->scheduler, TAKT_NEVER);
    return true;
}

/* Its owner is a local reference. */
static jvmtiMonitorUsage usage_of(jobject monitor) {
    jvmtiMonitorUsage usage;
    if (TAKT_JVMTI(GetObjectMonitorUsage, monitor, &usage) != JVMTI_ERROR_NONE)
        return (jvmtiMonitorUsage){0};
    takt_jvm_release(usage.waiters);
    takt_jvm_release(usage.notify_waiters);
    return (jvmtiMonitorUsage){.owner = usage.owner, .entry_count = usage.entry_count};
}

bool takt_monitors_can_let_go(const takt_managed_thread *managed, jobject monitor) {
    takt_thread *thread = managed->thread;
    if (!thread->is_virtual)
        return usage_of(monitor).entry_count == 1;
    takt_serial_leave(managed->serial);
    takt_thread_hide(thread);
    int entries = takt_monitor_count_entries(thread->jni, monitor);
    takt_thread_unhide(thread);
    takt_acquire(&managed->serial->lock);
    return entries == 1;
}

static takt_managed_thread *virtual_holder(takt_serial *serial, JNIEnv *jni, jobject monitor) {
    takt_managed_thread *rider;
    DL_FOREACH(serial->managed_threads, rider) {
        if (rider->may_hold_monitors && rider != serial->running &&
            takt_monitor_is_held_by(jni, rider->thread->object, monitor, &rider->may_hold_monitors))
            break;
    }
    return rider;
}

takt_managed_thread *takt_monitors_holder(takt_serial *serial, JNIEnv *jni, jobject monitor) {
    takt_managed_thread *watcher;
    EACH_WATCHER(serial, watcher) {
        if ((*jni)->IsSameObject(jni, watcher->monitor, monitor))
            return watcher->monitor_holder == serial->running ? NULL : watcher->monitor_holder;
    }
    if ((*jni)->PushLocalFrame(jni, 16) != 0) {
        takt_java_threw(jni);
        return NULL;
    }
    jthread owner = usage_of(monitor).owner;
    takt_managed_thread *holder = owner ? takt_managed_of(jni, owner) : NULL;
    /* The JVM names a virtual thread's carrier in its place, or nobody. */
    if (holder && holder->rider)
        holder = holder->rider;
    else if (!holder)
        holder = virtual_holder(serial, jni, monitor);
    (*jni)->PopLocalFrame(jni, NULL);
    return holder;
}

void takt_monitors_contended(takt_thread *thread, jobject monitor) {
    takt_managed_thread *managed = takt_managed_enter_to_block(thread);
    if (!managed)
        return;
    takt_managed_thread *holder = takt_monitors_holder(managed->serial, thread->jni, monitor);
    if (holder && holder != managed && watch(managed, monitor, holder)) {
        if (!managed->serial->options->parallel)
            takt_managed_block(managed, TAKT_WAIT_MONITOR, TAKT_NEVER);
        else if (!takt_managed_step_aside(managed, TAKT_WAIT_MONITOR, TAKT_ENDING_PAUSED))
            takt_baton_await(managed);
        managed->wait = TAKT_WAIT_NONE;
        unwatch(managed);
    }
    takt_serial_leave(managed->serial);
}

bool takt_monitors_notify(takt_serial *serial, JNIEnv *jni, jobject monitor, bool all) {
    bool any = false;
    takt_managed_thread *watcher;
    EACH_WATCHER(serial, watcher) {
        if (watcher->wait != TAKT_WAIT_NOTIFY || watcher->is_notified || watcher->is_refused ||
            !takt_scheduled_is_blocked(watcher->scheduled) ||
            !(*jni)->IsSameObject(jni, watcher->monitor, monitor))
            continue;
        watcher->is_notified = any = true;
        takt_scheduled_wake(serial->scheduler, watcher->scheduled);
        if (!all)
            break;
    }
    return any;
}

void takt_serial_notify(takt_thread *thread, JNIEnv *jni, jobject monitor, bool all) {
    takt_managed_thread *managed;
    takt_serial *serial = takt_serial_enter(thread, &managed);
    if (!serial)
        return;
    if (takt_monitors_notify(serial, jni, monitor, all)) {
        takt_managed_flush_outbox(managed, false);
        if (!managed)
            takt_serial_intrusion(serial, "woke a thread");
    }
    takt_serial_leave(serial);
}

void takt_monitors_grant(takt_managed_thread *scheduler_thread, takt_managed_thread *waiter) {
    takt_serial *serial = scheduler_thread->serial;
    JNIEnv *jni = scheduler_thread->thread->jni;
    jobject monitor = (*jni)->NewLocalRef(jni, waiter->monitor);
    takt_serial_leave(serial);
    scheduler_thread->thread->scheduler = NULL;
    (*jni)->MonitorEnter(jni, monitor);

    /* The waiter reads its flag with the monitor held, so it cannot run before this is over. */
    takt_acquire(&serial->lock);
    waiter->is_granted = true;
    takt_baton_hand(serial, waiter);
    takt_release(&serial->lock);

    /* Virtual threads may wait in their thousands, so the others are left asleep. */
    if (waiter->carrier)
        takt_parking_nudge(jni, takt_managed_platform_thread(waiter));
    else
        (*jni)->CallVoidMethod(jni, monitor, takt_java.notify_all);
    takt_java_threw(jni);
    (*jni)->MonitorExit(jni, monitor);
    (*jni)->DeleteLocalRef(jni, monitor);
    scheduler_thread->thread->scheduler = scheduler_thread;
    takt_acquire(&serial->lock);
}

/* Waits inside the JVM, which alone can free the monitor. Until the grant the thread counts as an
 * outsider, since it runs without the baton. */
static void await_grant(takt_managed_thread *managed, jobject monitor) {
    takt_thread *thread = managed->thread;
    JNIEnv *jni = thread->jni;
    bool was_interrupted = false;
    takt_serial_leave(managed->serial);
    takt_thread_hide(thread);
    thread->scheduler = NULL;
    while (!managed->is_granted) {
        takt_really_wait_on(jni, monitor, 0);
        was_interrupted |= takt_java_threw(jni);
    }
    thread->scheduler = managed;
    if (was_interrupted) {
        (*jni)->CallNonvirtualVoidMethod(jni, takt_managed_platform_thread(managed),
                                         takt_java.thread, takt_java.interrupt);
        takt_java_threw(jni);
    }
    takt_thread_unhide(thread);
    takt_acquire(&managed->serial->lock);
}

void takt_monitors_pause(takt_managed_thread *managed, jobject monitor, takt_ending ending) {
    if (!watch(managed, monitor, NULL)) {
        takt_scheduler_fail(managed->serial->scheduler);
        takt_ending_by_scheduler(managed->serial);
    }
    if (!takt_managed_step_aside(managed, TAKT_WAIT_NOTIFY, ending))
        await_grant(managed, monitor);
    managed->wait = TAKT_WAIT_NONE;
    unwatch(managed);
}

void takt_monitors_offer(takt_managed_thread *managed, jobject monitor) {
    takt_serial *serial = managed->serial;
    JNIEnv *jni = managed->thread->jni;
    bool is_wanted = false;
    takt_managed_thread *watcher;
    EACH_WATCHER(serial, watcher) {
        is_wanted |= (watcher->wait == TAKT_WAIT_MONITOR || watcher->is_refused) &&
                     (*jni)->IsSameObject(jni, watcher->monitor, monitor);
    }
    if (!is_wanted || !takt_managed_may_pause(managed) ||
        !takt_monitors_can_let_go(managed, monitor))
        return;
    if (takt_turn_poll(serial->scheduler) || !serial->recorded) {
        takt_managed_deliver_flushed(managed);
        takt_monitors_pause(managed, monitor, TAKT_ENDING_YIELDED);
    }
}

bool takt_monitors_wait(takt_managed_thread *managed, jobject monitor, uint64_t deadline_ns) {
    if (!watch(managed, monitor, NULL))
        return true;
    if (!takt_managed_stop(managed, TAKT_WAIT_NOTIFY, deadline_ns))
        await_grant(managed, monitor);
    managed->wait = TAKT_WAIT_NONE;
    unwatch(managed);
    return managed->is_notified;
}
