#include "agent/control/serial/carriers.h"

#include <utlist.h>

#include "agent/control/serial/baton.h"
#include "agent/control/serial/ending.h"
#include "agent/control/serial/pools.h"
#include "agent/core/virtual_threads.h"
#include "agent/jvm/bridge.h"

bool takt_managed_is_virtual(const takt_managed_thread *managed) {
    return managed && managed->role == TAKT_MANAGED_THREAD && managed->thread &&
           managed->thread->is_virtual;
}

jthread takt_managed_platform_thread(const takt_managed_thread *managed) {
    if (takt_managed_is_virtual(managed))
        managed = managed->carrier;
    return managed && managed->thread ? managed->thread->object : NULL;
}

static void leave_queue(takt_managed_thread *rider) {
    if (rider->awaits_carrier)
        DL_DELETE2(rider->serial->awaiting_carriers, rider, earlier_rider, later_rider);
    rider->awaits_carrier = false;
}

static void set_occupying(takt_managed_thread *rider, bool is_occupying) {
    takt_serial *serial = rider->serial;
    serial->occupied_carriers += (uint32_t)is_occupying - (uint32_t)rider->is_occupying;
    rider->is_occupying = is_occupying;
    takt_managed_thread *next = serial->awaiting_carriers;
    if (next && serial->occupied_carriers < next->thread->parallelism) {
        leave_queue(next);
        takt_scheduled_wake(serial->scheduler, next->scheduled);
    }
}

/* The JDK makes up for a carrier that is in Object.wait, or that reads a file or a pipe. */
static bool would_keep_carrier(const takt_managed_thread *rider) {
    switch (rider->wait) {
    case TAKT_WAIT_NOTIFY:
        return !takt_scheduled_is_blocked(rider->scheduled);
    case TAKT_WAIT_MONITOR:
        return takt_monitors_pin();
    case TAKT_WAIT_INPUT:
        return false;
    default:
        return true;
    }
}

void takt_carriers_review(takt_serial *serial) {
    takt_managed_thread *rider = serial->running;
    if (!rider || !rider->thread || !rider->thread->is_virtual)
        return;
    rider->may_hold_monitors = true;
    set_occupying(rider, rider->thread->parallelism && would_keep_carrier(rider));
}

bool takt_carriers_refuse(takt_serial *serial) {
    takt_managed_thread *chosen = serial->order.scheduled;
    if (serial->order.kind != TAKT_DECISION_RESUME || !takt_managed_is_virtual(chosen))
        return false;
    leave_queue(chosen);
    /* A parallel recording has had its own carriers. */
    if (takt_order || chosen->carrier || !chosen->thread->parallelism ||
        serial->occupied_carriers < chosen->thread->parallelism)
        return false;
    chosen->awaits_carrier = true;
    DL_APPEND2(serial->awaiting_carriers, chosen, earlier_rider, later_rider);
    takt_turn_block(serial->scheduler, TAKT_NEVER);
    return true;
}

takt_managed_thread *takt_carriers_idle(const takt_serial *serial, takt_managed_thread *self) {
    if (!serial->carriers)
        return NULL;
    return self && self->pool == serial->carriers && !self->is_busy
               ? self
               : takt_pool_idle_worker(serial->carriers);
}

static takt_pool *open_pool(takt_managed_thread *scheduler_thread) {
    takt_serial *serial = scheduler_thread->serial;
    JNIEnv *jni = scheduler_thread->thread->jni;
    jclass bridge = takt_bridge_class("java/lang/TaktCarriers");
    jmethodID make = (*jni)->GetStaticMethodID(jni, bridge, "newPool", "()Ljava/lang/TaktWorker;");
    takt_serial_leave(serial);
    jobject worker = (*jni)->CallStaticObjectMethod(jni, bridge, make);
    takt_java_threw(jni);
    takt_acquire(&serial->lock);
    takt_pool *pool = worker ? takt_pool_new(serial, jni, bridge, worker, 1, false) : NULL;
    if (!pool)
        takt_ending_by_failure(serial, "the scheduler ran out of memory");
    (*jni)->DeleteLocalRef(jni, worker);
    return pool;
}

void takt_carriers_hire(takt_managed_thread *scheduler_thread) {
    takt_serial *serial = scheduler_thread->serial;
    if (!serial->carriers)
        serial->carriers = open_pool(scheduler_thread);
    serial->order.pool = serial->carriers;
    takt_pool_hire(scheduler_thread, serial->carriers);
}

static jmethodID mounting_method(JNIEnv *jni, jthread rider) {
    static jmethodID found;
    if (!found) {
        jclass type = (*jni)->GetObjectClass(jni, rider);
        found = (*jni)->GetMethodID(jni, type, "runContinuation", "()V");
        (*jni)->DeleteLocalRef(jni, type);
    }
    return found;
}

void takt_carriers_carry(takt_managed_thread *carrier, takt_managed_thread *rider) {
    takt_serial *serial = carrier->serial;
    JNIEnv *jni = carrier->thread->jni;
    jthread object = (*jni)->NewLocalRef(jni, rider->thread->object);
    jmethodID mount = mounting_method(jni, object);
    takt_pool_set_busy(carrier, true);
    carrier->rider = rider;
    rider->carrier = carrier;
    rider->thread->scheduler = rider;
    takt_baton_hand(serial, rider);

    /* The hooks that the carrier passes must not ask for the baton, which is the rider's. */
    carrier->thread->scheduler = NULL;
    takt_serial_leave(serial);
    (*jni)->CallVoidMethod(jni, object, mount);
    takt_java_threw(jni);
    (*jni)->DeleteLocalRef(jni, object);
    takt_acquire(&serial->lock);
    carrier->thread->scheduler = carrier;
    if (serial->has_ended)
        return;

    if (serial->holder != carrier && !rider->is_unmounting)
        takt_ending_by_failure(serial, "a virtual thread left its carrier in the midst of a turn");
    if (carrier->rider) {
        rider->carrier = NULL;
        rider->is_unmounting = false;
        rider->may_hold_monitors = !takt_monitors_pin();
        set_occupying(rider, false);
    }
    carrier->rider = NULL;
    takt_pool_set_busy(carrier, false);
    takt_baton_hand(serial, carrier);
}

void takt_carriers_retire(takt_managed_thread *rider) {
    set_occupying(rider, false);
    rider->carrier->rider = NULL;
    takt_baton_hand(rider->serial, rider->carrier);
}
