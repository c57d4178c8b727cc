#include "agent/observe/races/ordering.h"

#include <stdlib.h>
#include <string.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "agent/control/serial/baton.h"
#include "agent/core/observer.h"
#include "agent/hooks/jdk/shared_state.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "agent/observe/races/object_map.h"
#include "agent/observe/state/shape.h"
#include "base/glob.h"
#include "ipc/effect_map.h"

enum {
    MOST_MONITORS = 16,
    /* Below the native and the bridge's method. */
    HOOKED_FRAME = 2,
};

/* An owner. */
typedef struct bearer {
    uint64_t key;
    takt_vector_clock *clock;
    UT_hash_handle hh;
} bearer;

/* A message or job that is on its way. */
typedef struct under_way {
    takt_effect_id id;
    takt_vector_clock *clock;
} under_way;

static bearer *owners;
static takt_effect_map causes; /* of under_way */

/* What passed through objects that the map had no room for. Any that it lacks may be one. */
static takt_vector_clock *unplaced;

static void drop_meeting(void *value, bool is_crowded_out) {
    takt_vector_clock **clock = value;
    if (is_crowded_out)
        takt_vector_clock_merge(&unplaced, *clock);
    takt_vector_clock_free(*clock);
}

static takt_object_map meetings = {.value_size = sizeof(takt_vector_clock *), .drop = drop_meeting};

/* The monitors that the thread may hold, as global references. */
static _Thread_local struct {
    jobject objects[MOST_MONITORS];
    size_t count;
    uint64_t turn; /* in which it last took them */
} monitors;

static bearer *find_or_add(uint64_t key) {
    bearer *found;
    HASH_FIND(hh, owners, &key, sizeof key, found);
    if (found || !(found = calloc(1, sizeof *found)))
        return found;
    found->key = key;
    HASH_ADD(hh, owners, key, sizeof key, found);
    if (found->hh.tbl)
        return found;
    free(found);
    return NULL;
}

static void forget(bearer *gone) {
    HASH_DELETE(hh, owners, gone); // NOLINT(clang-analyzer-core.NullDereference): it is in there.
    takt_vector_clock_free(gone->clock);
    free(gone);
}

static bearer *owner_of(const takt_step *step) {
    bearer *owner = find_or_add(step->owner);
    under_way cause;
    if (owner && takt_effect_map_take(&causes, takt_step_cause(step), &cause)) {
        takt_vector_clock_merge(&owner->clock, cause.clock);
        takt_vector_clock_free(cause.clock);
    }
    return owner;
}

takt_vector_clock **takt_ordering_clock(const takt_managed_thread *managed) {
    bearer *owner = owner_of(takt_turn_step(managed->serial->scheduler));
    return owner ? &owner->clock : NULL;
}

static void meet(JNIEnv *jni, takt_vector_clock **clock, jobject object, uint64_t key,
                 bool passes_on) {
    key = takt_hash_pair(key, (uintptr_t)takt_shape_of(jni, object));
    takt_vector_clock **left =
        takt_object_map_find(&meetings, jni, object, key, passes_on && *clock);
    takt_vector_clock_merge(clock, left && *left ? *left : unplaced);
    if (left && passes_on) {
        takt_vector_clock_free(*left);
        *left = NULL;
        takt_vector_clock_merge(left, *clock);
    }
}

void takt_ordering_meet(const takt_managed_thread *managed, jobject object, uint64_t key,
                        bool passes_on) {
    takt_vector_clock **clock = takt_ordering_clock(managed);
    if (clock)
        meet(managed->thread->jni, clock, object, key, passes_on);
}

/* Nobody else can take a monitor before it is let go, so passing on too early does no harm. That
 * covers Object.wait, and an exception that leaves a synchronized method. */
static void meet_monitors(JNIEnv *jni, takt_vector_clock **clock) {
    size_t kept = 0;
    for (size_t i = 0; i < monitors.count; i++) {
        jobject monitor = monitors.objects[i];
        meet(jni, clock, monitor, 0, true);
        if (takt_java_holds_lock(jni, monitor))
            monitors.objects[kept++] = monitor;
        else
            (*jni)->DeleteGlobalRef(jni, monitor);
    }
    monitors.count = kept;
}

static void hear_effect(uint32_t index, takt_effect_kind kind, uint64_t ordinal) {
    (void)index;
    const takt_serial *serial = takt_managed_on(takt_thread_current())->serial;
    const bearer *owner = owner_of(takt_turn_step(serial->scheduler));
    if (!owner || !owner->clock || kind == TAKT_EFFECT_REPLY || kind == TAKT_EFFECT_DEAD_LETTER)
        return;
    under_way *cause =
        takt_effect_map_add(&causes, (takt_effect_id){owner->key, ordinal}, sizeof *cause);
    if (cause)
        takt_vector_clock_merge(&cause->clock, owner->clock);
}

static void hear_step(takt_step *step) {
    bearer *owner = takt_step_is_turn(step->kind) ? owner_of(step) : NULL;
    if (!owner)
        return;
    if (monitors.count)
        meet_monitors(takt_jvm_jni(), &owner->clock);
    bool is_actor =
        step->kind == TAKT_STEP_MESSAGE || step->kind == TAKT_STEP_SYSTEM_MESSAGE || step->name;
    if (step->stops || (!is_actor && step->ending == TAKT_ENDING_DONE))
        forget(owner);
}

takt_managed_thread *takt_ordering_enter(void) {
    const takt_thread *thread = takt_thread_current();
    takt_managed_thread *managed =
        thread && !thread->aside ? takt_managed_enter(takt_thread_current()) : NULL;
    if (managed && !takt_managed_is_acting(managed)) {
        takt_serial_leave(managed->serial);
        return NULL;
    }
    uint64_t turn = managed ? takt_scheduler_turns(managed->serial->scheduler) : 0;
    takt_vector_clock **clock =
        managed && monitors.count && monitors.turn != turn ? takt_ordering_clock(managed) : NULL;
    if (clock) {
        monitors.turn = turn;
        meet_monitors(thread->jni, clock);
    }
    return managed;
}

void takt_ordering_thread_end(takt_thread *thread) {
    takt_managed_thread *managed = takt_ordering_enter();
    if (!managed)
        return;
    takt_ordering_meet(managed, thread->object, 0, true);
    takt_serial_leave(managed->serial);
}

/* With no `monitor`, one has been let go, or is about to be. */
static void JNICALL use_monitor(JNIEnv *jni, jclass bridge, jobject monitor) {
    (void)bridge;
    takt_managed_thread *managed = takt_ordering_enter();
    if (!managed)
        return;
    takt_vector_clock **clock = takt_ordering_clock(managed);
    bool is_known = !monitor;
    for (size_t i = 0; i < monitors.count; i++)
        is_known |= (*jni)->IsSameObject(jni, monitors.objects[i], monitor);
    if (!is_known && monitors.count < MOST_MONITORS)
        monitors.objects[monitors.count++] = (*jni)->NewGlobalRef(jni, monitor);
    if (clock)
        meet_monitors(jni, clock);
    takt_serial_leave(managed->serial);
}

static bool is_called_by_application(JNIEnv *jni, jmethodID caller) {
    jclass type;
    return !TAKT_JVMTI(GetMethodDeclaringClass, caller, &type) &&
           takt_group_of_class(jni, type) == TAKT_GROUP_APPLICATION;
}

static bool only_looks(jmethodID method) {
    static const char *const lookers[] = {
        "get",   "getNow", "getOrDefault", "contains*", "is*",    "size",  "peek*",     "poll*",
        "take*", "join",   "value*",       "*Value",    "result", "ready", "tryAwait*",
    };
    char *name = NULL;
    TAKT_JVMTI(GetMethodName, method, &name, NULL, NULL);
    bool looks = name && strcmp(name, "completeValue") != 0 &&
                 takt_glob_matches_any(lookers, TAKT_COUNT(lookers), name);
    takt_jvm_release(name);
    return looks;
}

/* A method of `object` begins or ends. A lock shares one state with its views and conditions. */
static void JNICALL use_object(JNIEnv *jni, jclass bridge, jobject object, jboolean for_anyone) {
    (void)bridge;
    const takt_thread *thread = takt_thread_current();
    jvmtiFrameInfo frames[2];
    jint count = 0;
    if (!thread || thread->aside ||
        TAKT_JVMTI(GetStackTrace, NULL, HOOKED_FRAME, 2, frames, &count) || count < 2 ||
        !(for_anyone || is_called_by_application(jni, frames[1].method)))
        return;
    takt_managed_thread *managed = takt_ordering_enter();
    if (!managed)
        return;
    static const char *const shared_parts[] = {"sync", "this$0", "map"};
    jobject shared = NULL;
    for (size_t i = 0; i < TAKT_COUNT(shared_parts) && !shared; i++)
        shared = takt_object_at(jni, object, shared_parts[i]);
    takt_ordering_meet(managed, shared ? shared : object, 0, !only_looks(frames[0].method));
    takt_serial_leave(managed->serial);
}

#define RACES "invokestatic java/lang/TaktRaces."
#define USE(for_anyone) "aload_0 | iconst_" #for_anyone " | " RACES "using(Ljava/lang/Object;Z)V"
#define ORDERS(which, for_anyone)                                                                  \
    {                                                                                              \
        TAKT_HOOK_AROUND, .code = USE(for_anyone) " | lconst_0",                                   \
                          .exit_code = "pop2 | " USE(for_anyone), .methods = TAKT_METHODS_##which  \
    }
#define LOCKS(class_glob, group_bits)                                                              \
    {TAKT_HOOK_AFTER_LOCK, class_glob, .code = RACES "locking(Ljava/lang/Object;)V",               \
     .groups = (group_bits)},                                                                      \
    {                                                                                              \
        TAKT_HOOK_AFTER_UNLOCK, class_glob,                                                        \
            .code = "aconst_null | " RACES "locking(Ljava/lang/Object;)V", .groups = (group_bits)  \
    }

/* What the libraries lock for themselves, such as a logger or a dispatcher, orders nothing that the
 * program may rely on. But futures, and the queues of executors, hand its work over. */
static const takt_hook hooks[] = {LOCKS("*", TAKT_GROUP_APPLICATION)};
static const takt_shared_rule rules[] = {
    {TAKT_SHARED_MONITOR, {LOCKS(NULL, 0)}},
    {TAKT_SHARED_ATOMIC | TAKT_SHARED_COLLECTION | TAKT_SHARED_SYNCHRONIZER,
     {ORDERS(PUBLIC_INSTANCE, 0)}},
    {TAKT_SHARED_HANDOVER, {ORDERS(PUBLIC_INSTANCE, 1)}},
    {TAKT_SHARED_COMPLETES, {ORDERS(PLAIN, 1)}},
};

static const takt_native natives[] = {
    TAKT_NATIVE(TaktRaces, useMonitor, use_monitor),
    TAKT_NATIVE(TaktRaces, useObject, use_object),
};

void takt_ordering_load(takt_setup *setup) {
    static takt_observer observer = {.effect = hear_effect, .step_ended = hear_step};
    takt_observers_add(&observer);
    takt_observers_want_all = true;
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_shared_state_hooks(setup, TAKT_FOR_RACES, rules, TAKT_COUNT(rules));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
