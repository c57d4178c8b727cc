#include "agent/control/serial/switching.h"

#include "agent/control/serial/baton.h"
#include "agent/control/serial/footprints.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/touches.h"
#include "agent/hooks/jdk/switch_points.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "base/random.h"

enum {
    /* One seed in so many also switches inside the libraries, whose points are many. */
    LIBRARY_ODDS = 3
};

void takt_switching_begin(takt_serial *serial, JNIEnv *jni) {
    const takt_options *options = serial->options;
    uint32_t kinds = options->switch_level == TAKT_SWITCH_FIELDS ? TAKT_POINT_FIELD : 0;
    if (options->switch_level != TAKT_SWITCH_TURNS)
        kinds |= TAKT_POINT_SYNC;
    /* Each point multiplies the runs of an exhaustive search. */
    if (kinds && options->strategy != TAKT_STRATEGY_OPTION_EXHAUSTIVE) {
        bool has_libraries = takt_hash_pair(options->seed, LIBRARY_ODDS) % LIBRARY_ODDS == 0;
        kinds |= TAKT_POINT_THREADS | (has_libraries ? TAKT_POINT_LIBRARY_SYNC : 0);
    } else if (kinds) {
        kinds |= TAKT_POINT_THREAD_STATE;
    }
    if (takt_control_needs(TAKT_NEEDS_SYNC_POINTS))
        takt_switch_points_choose(jni, kinds);
}

void takt_switching_end_step(takt_serial *serial) {
    JNIEnv *jni = serial->has_skips ? takt_jvm_jni() : NULL;
    if (jni)
        takt_switch_points_forget_skips(jni);
    serial->has_skips = false;
}

/* A mailbox's own code runs between turns, and a delivery may need its locks. */
static bool is_in_turn(const takt_managed_thread *managed) {
    const takt_thread *thread = managed->thread;
    return takt_managed_may_pause(managed) && !thread->is_setting_up &&
           (thread->owner != &thread->own || managed->role == TAKT_MANAGED_THREAD);
}

/* A delivery cannot wait, and may need one of the actor library's monitors, as the event stream's.
 */
static bool holds_librarys_monitor(takt_thread *thread, const takt_switch_point *point) {
    JNIEnv *jni = thread->jni;
    jint count = 0;
    jvmtiMonitorStackDepthInfo *monitors = NULL;
    TAKT_JVMTI(GetOwnedMonitorStackDepthInfo, thread->object, &count, &monitors);
    bool holds = false;
    for (jint i = 0; i < count; i++) {
        jclass type = (*jni)->GetObjectClass(jni, monitors[i].monitor);
        uint32_t group = takt_group_of_class(jni, type);
        holds |= !(*jni)->IsSameObject(jni, monitors[i].monitor, point->monitor) &&
                 (group == TAKT_GROUP_LIBRARY ||
                  (group == TAKT_GROUP_BOOT && point->kind == TAKT_POINT_LIBRARY_SYNC));
        (*jni)->DeleteLocalRef(jni, type);
        (*jni)->DeleteLocalRef(jni, monitors[i].monitor);
    }
    takt_jvm_release(monitors);
    return holds;
}

static bool can_pause(takt_managed_thread *managed, const takt_switch_point *point) {
    /* The pause belongs before the monitor was taken, so the thread lets go of it meanwhile. */
    if (point->monitor && !takt_monitors_can_let_go(managed, point->monitor))
        return false;
    return !managed->serial->has_actors || !holds_librarys_monitor(managed->thread, point);
}

uint32_t takt_serial_reach_point(takt_thread *thread, const takt_switch_point *point) {
    /* Start-up code comes here often, and must not wait for the lock. */
    if (!thread || thread->aside || thread->initialising)
        return 0;
    takt_managed_thread *managed = takt_managed_enter(thread);
    if (!managed)
        return 0;
    takt_serial *serial = managed->serial;
    uint32_t skips = 0;
    takt_visit visit = {0};
    if (is_in_turn(managed) &&
        takt_turn_reach_point(serial->scheduler, point->site, point->kind != TAKT_POINT_FIELD,
                              &visit, &skips) &&
        can_pause(managed, point)) {
        takt_managed_deliver_flushed(managed);
        takt_turn_take_point(serial->scheduler);
        takt_footprints_pause(thread);
        if (point->monitor)
            takt_monitors_pause(managed, point->monitor, TAKT_ENDING_PAUSED);
        else
            takt_managed_pause(managed, TAKT_ENDING_PAUSED);
        skips = 0;
    }
    if (visit.step)
        takt_touches_add(serial, thread->jni, point, visit);
    serial->has_skips |= skips > 0;
    takt_serial_leave(serial);
    return skips;
}
