#include "agent/control/serial/footprints.h"

#include "agent/control/serial/home.h"
#include "agent/control/serial/touches.h"
#include "agent/hooks/jdk/shared_state.h"
#include "agent/jvm/bridge.h"
#include "agent/jvm/jvm.h"
#include "base/numbering.h"
#include "base/random.h"

#define BRIDGE "java/lang/TaktFootprints"
#define CALL(method) "invokestatic " BRIDGE "." method

enum {
    MOST_TOUCHES_OF_A_STEP = 64,
    /* The low bits of a site's number. The others are a hash of the field's name. */
    WRITES = 1 << 0,
    IS_STATIC = 1 << 1,
    COPIES = IS_STATIC, /* for a call: it may be the JVM's `clone`, which reads every field */
    SITE_BITS = 2,
};

/* What a party's last step has left for its next. */
typedef struct whereabouts {
    bool has_run, is_at_home;
    takt_touch awaited; /* the object of the excused call in which it is parked, if any */
} whereabouts;

static bool is_loaded;
static takt_numbering parties;
static takt_buffer parties_whereabouts;
/* Of the running step. */
static takt_touch touches[MOST_TOUCHES_OF_A_STEP];
static size_t touch_count;
static takt_touch last_callee;
static bool pauses_at_home;

static bool exchange(JNIEnv *jni, const char *name, bool value) {
    jclass type = takt_bridge_class(BRIDGE);
    jfieldID field = (*jni)->GetStaticFieldID(jni, type, name, "Z");
    bool was_set = (*jni)->GetStaticBooleanField(jni, type, field);
    (*jni)->SetStaticBooleanField(jni, type, field, value);
    return was_set;
}

static void give_up_on_step(JNIEnv *jni) {
    exchange(jni, "leftHome", true);
    exchange(jni, "isDeaf", true);
}

static void add_touch(JNIEnv *jni, takt_touch touch) {
    takt_touch *known = touches;
    while (known < touches + touch_count &&
           (known->object != touch.object || known->slot != touch.slot ||
            known->is_plain != touch.is_plain))
        known++;
    if (!touch.object || known == touches + MOST_TOUCHES_OF_A_STEP)
        give_up_on_step(jni);
    else if (known < touches + touch_count)
        known->is_write |= touch.is_write;
    else
        touches[touch_count++] = touch;
}

/* `touch` lacks its object. */
static void see(JNIEnv *jni, jobject holder, takt_touch touch) {
    const takt_thread *thread = takt_thread_current();
    takt_managed_thread *managed = thread && !thread->aside ? takt_managed_enter(thread) : NULL;
    if (!managed)
        return;
    touch.object = takt_touches_number(jni, holder, touch.slot);
    add_touch(jni, touch);
    if (!touch.is_plain)
        last_callee = touch;
    takt_serial_leave(managed->serial);
}

/* A static field goes by its name alone, since an instruction may name a subclass. */
static void JNICALL see_access(JNIEnv *jni, jclass bridge, jobject holder, jint index, jint site) {
    (void)bridge;
    takt_touch touch = {.slot = (uint32_t)index + ((uint32_t)site >> SITE_BITS),
                        .is_write = site & WRITES,
                        .is_plain = true};
    see(jni, site & IS_STATIC ? NULL : holder, touch);
}

static void JNICALL see_call(JNIEnv *jni, jclass bridge, jobject receiver, jint site) {
    (void)bridge;
    takt_callee_kind kind =
        site & COPIES ? TAKT_CALLEE_IS_FOREIGN : takt_callee_kind_of(jni, receiver);
    if (kind == TAKT_CALLEE_IS_FOREIGN)
        exchange(jni, "leftHome", true);
    else if (kind == TAKT_CALLEE_USES_ITSELF)
        see(jni, receiver, (takt_touch){.is_write = site & WRITES});
}

static void JNICALL see_lock(JNIEnv *jni, jclass bridge, jobject monitor) {
    (void)bridge;
    see(jni, monitor, (takt_touch){.is_write = true});
}

/* Whoever initialises a class, the others see the same. */
static int32_t number_access(const takt_site *site) {
    if (site->is_own && takt_bytes_are(site->method, "<clinit>"))
        return -1;
    uint32_t name = (uint32_t)takt_hash_bytes(site->name);
    return (int32_t)((site->name.size ? name << SITE_BITS : 0) & INT32_MAX) |
           (site->is_write ? WRITES : 0) | (site->is_static ? IS_STATIC : 0);
}

static int32_t number_call(const takt_site *site) {
    return takt_bytes_are(site->name, "clone") ? COPIES
           : takt_bytes_are(site->name, "get") ? 0
                                               : WRITES;
}

static int32_t number_other_call(const takt_site *site) {
    return takt_call_leaves_home(site) ? 0 : -1;
}

#define OWN(hook_kind, snippet, ...)                                                               \
    {                                                                                              \
        TAKT_HOOK_##hook_kind, "*", .code = CALL(snippet), .groups = TAKT_GROUP_APPLICATION,       \
                                    .depth = TAKT_DEPTH_INNERMOST, __VA_ARGS__                     \
    }

static const takt_hook hooks[] = {
    OWN(ENTRY, "run()V", ),
    OWN(AFTER_LOCK, "lock(Ljava/lang/Object;)V", ),
    OWN(SEE_ACCESS, "access(Ljava/lang/Object;II)V", .number_site = number_access,
        .is_expendable = true),
    OWN(SEE_CALL, "call(Ljava/lang/Object;Ljava/lang/Object;I)V", .call = "*",
        .number_site = number_call, .is_expendable = true),
    OWN(SEE_OTHER_CALL, "leave(I)V", .number_site = number_other_call, .is_expendable = true),
};

static const takt_shared_rule rules[] = {
    {TAKT_SHARED_OUTPUT, {{TAKT_HOOK_ENTRY, .code = CALL("output()V")}}},
    {TAKT_SHARED_ATOMIC | TAKT_SHARED_COLLECTION | TAKT_SHARED_SYNCHRONIZER | TAKT_SHARED_HANDOVER |
         TAKT_SHARED_BLOCKING | TAKT_SHARED_MONITOR | TAKT_SHARED_COMMON_MONITOR |
         TAKT_SHARED_INTERFACE,
     {{TAKT_HOOK_BEFORE_CALL, "*", .code = CALL("touch()V"), .groups = TAKT_GROUP_APPLICATION}}},
};

static const takt_native natives[] = {
    TAKT_NATIVE(TaktFootprints, seeAccess, see_access),
    TAKT_NATIVE(TaktFootprints, seeCall, see_call),
    TAKT_NATIVE(TaktFootprints, seeLock, see_lock),
};

void takt_footprints_load(takt_setup *setup) {
    is_loaded = takt_setup_options(setup)->strategy == TAKT_STRATEGY_OPTION_EXHAUSTIVE;
    if (!is_loaded)
        return;
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_shared_state_hooks(setup, TAKT_FOR_SEARCH, rules, TAKT_COUNT(rules));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}

void takt_footprints_pause(const takt_thread *thread) {
    pauses_at_home = is_loaded && takt_stack_is_at_home(thread->jni);
}

/* The JVM starts a thread at its `run`, so one that is at home in its first step always was. */
static bool is_tracked(const takt_serial *serial, JNIEnv *jni, const takt_step *step) {
    uint32_t number = takt_numbering_add(&parties, step->owner);
    whereabouts *was = number ? takt_array_at(&parties_whereabouts, number, sizeof *was) : NULL;
    if (!was)
        return false;
    takt_touch callee = last_callee.object ? last_callee : was->awaited;
    if (was->awaited.object)
        add_touch(jni, was->awaited);
    bool stays =
        !exchange(jni, "leftHome", false) &&
        (was->has_run ? was->is_at_home : step->kind == TAKT_STEP_THREAD && pauses_at_home);
    bool is_parked = stays && step->ending == TAKT_ENDING_BLOCKED && serial->running &&
                     serial->running->wait == TAKT_WAIT_PARK && callee.object;
    *was = (whereabouts){.has_run = true, .is_at_home = pauses_at_home || is_parked};
    if (is_parked)
        was->awaited = callee;
    return stays && (was->is_at_home || step->ending == TAKT_ENDING_DONE);
}

uint32_t takt_footprints_take(takt_serial *serial, const takt_step *step) {
    JNIEnv *jni = is_loaded ? takt_jvm_jni() : NULL;
    if (!jni)
        return 0;
    uint32_t flags = (exchange(jni, "ranProgram", false) ? TAKT_STEP_RAN_PROGRAM : 0) |
                     (exchange(jni, "touchedShared", false) ? TAKT_STEP_TOUCHED_SHARED : 0);
    /* An actor's turn is never at home, and would be in conflict with every tracked step. */
    bool tracks = !serial->has_actors && takt_step_is_turn(step->kind);
    flags |= tracks && is_tracked(serial, jni, step) ? TAKT_STEP_IS_TRACKED : 0;
    for (size_t i = 0; tracks && i < touch_count; i++) {
        touches[i].visit.step = (uint32_t)(serial->remarks.size / sizeof(takt_step_remark)) + 1;
        takt_buffer_append(&serial->footprints, &touches[i], sizeof touches[i]);
    }
    exchange(jni, "isDeaf", serial->has_actors);
    touch_count = 0;
    last_callee.object = 0;
    pauses_at_home = false;
    return takt_step_is_turn(step->kind) ? flags : 0;
}

void takt_footprints_clear(void) {
    takt_numbering_free(&parties);
    takt_buffer_free(&parties_whereabouts);
    touch_count = 0;
    JNIEnv *jni = is_loaded ? takt_jvm_jni() : NULL;
    if (jni)
        exchange(jni, "isDeaf", false);
}
