#include "agent/core/counter.h"

#include "agent/core/interval.h"
#include "agent/jvm/fields.h"

bool takt_is_counting;
atomic_bool takt_outside_regions;
static bool exact_mode;

void takt_counter_enable(bool exact) {
    takt_is_counting = true;
    exact_mode = exact;
}

static int64_t get(JNIEnv *jni, const takt_thread *thread, jfieldID field) {
    return (*jni)->GetLongField(jni, thread->object, field);
}

static void set(const takt_thread *thread, jfieldID field, int64_t value) {
    (*thread->jni)->SetLongField(thread->jni, thread->object, field, value);
}

static takt_counter_state read_state(JNIEnv *jni, const takt_thread *thread) {
    int64_t field = get(jni, thread, takt_fields.countdown);
    return (takt_counter_state){
        .field = field,
        .countdown = field > TAKT_PAUSED_FLOOR ? get(jni, thread, takt_fields.held) : field,
    };
}

static void load(takt_thread *thread, int64_t field, int64_t countdown) {
    set(thread, takt_fields.countdown, field);
    if (field > TAKT_PAUSED_FLOOR)
        set(thread, takt_fields.held, countdown);
    thread->mark = countdown;
}

bool takt_counter_is_paused(const takt_thread *thread) {
    return takt_is_counting && get(thread->jni, thread, takt_fields.countdown) > TAKT_PAUSED_FLOOR;
}

void takt_counter_start(takt_thread *thread, bool counted) {
    if (takt_is_counting)
        load(thread, counted ? thread->own.countdown : TAKT_PAUSED, thread->own.countdown);
}

void takt_counter_settle_at(takt_thread *thread, int64_t countdown) {
    takt_owner *owner = thread->payer;
    owner->countdown = countdown;
    /* Merged charges can run a little ahead, and are then corrected by a negative one. The mark
     * waits for the countdown to pass it again, so that no cost is negative. */
    if (countdown >= thread->mark)
        return;
    /* Outside regions an exact profile's countdown stands still, and a sampled one's runs on. */
    uint64_t cost = takt_outside_regions && !exact_mode ? 0 : (uint64_t)(thread->mark - countdown);
    owner->unclaimed += cost;

    __atomic_store_n(&thread->spent, thread->spent + cost, __ATOMIC_RELAXED);
    thread->mark = countdown;
}

void takt_counter_settle(takt_thread *thread) {
    if (takt_is_counting)
        takt_counter_settle_at(thread, read_state(thread->jni, thread).countdown);
}

void takt_counter_restart(takt_thread *thread) {
    takt_counter_state state = read_state(thread->jni, thread);
    if (state.field > TAKT_PAUSED_FLOOR)
        return;
    takt_counter_settle_at(thread, state.countdown);
    int64_t countdown = thread->payer->countdown = takt_interval_first(thread->payer);
    load(thread, countdown, countdown);
}

/* With no current node, the next counted method starts from the root of the thread's owner. */
static jobject take_node(const takt_thread *thread) {
    JNIEnv *jni = thread->jni;
    jobject node = (*jni)->GetObjectField(jni, thread->object, takt_fields.node);
    if (!node)
        return NULL;
    jobject kept = (*jni)->NewGlobalRef(jni, node);
    (*jni)->DeleteLocalRef(jni, node);
    (*jni)->SetObjectField(jni, thread->object, takt_fields.node, NULL);
    return kept;
}

void takt_counter_switch(takt_thread *thread, const takt_owner *next, takt_counter_state *saved) {
    *saved = read_state(thread->jni, thread);
    takt_counter_settle_at(thread, saved->countdown);
    load(thread, next->countdown, next->countdown);
    if (exact_mode)
        saved->node = take_node(thread);
}

void takt_counter_switch_back(takt_thread *thread, const takt_counter_state *saved) {
    takt_counter_settle(thread);
    load(thread, saved->field, saved->countdown);
    if (exact_mode) {
        JNIEnv *jni = thread->jni;
        (*jni)->SetObjectField(jni, thread->object, takt_fields.node, saved->node);
        if (saved->node)
            (*jni)->DeleteGlobalRef(jni, saved->node);
    }
}

int64_t takt_counter_pause(takt_thread *thread) {
    if (!takt_is_counting)
        return 0;
    int64_t field = get(thread->jni, thread, takt_fields.countdown);
    if (field <= TAKT_PAUSED_FLOOR)
        set(thread, takt_fields.held, field);
    set(thread, takt_fields.countdown, TAKT_PAUSED);
    return field;
}

void takt_counter_resume(takt_thread *thread, int64_t saved) {
    if (takt_is_counting)
        set(thread, takt_fields.countdown, saved);
}

uint64_t takt_counter_unsettled(JNIEnv *jni, const takt_thread *thread) {
    bool counts = takt_is_counting && (exact_mode || !takt_outside_regions);
    int64_t cost = counts ? thread->mark - read_state(jni, thread).countdown : 0;
    return cost > 0 ? (uint64_t)cost : 0;
}
