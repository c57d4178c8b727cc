#include "agent/control/serial/virtual_threads.h"

#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "agent/control/serial/baton.h"
#include "agent/control/serial/parking.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

#define VIRTUAL_THREAD "java/lang/VirtualThread"
#define STATE(name) " | getstatic this." name ":I"

enum {
    FIRST_WITH_UNBLOCKER = 24
};

typedef struct takt_unmounted {
    const takt_thread *thread;
    jthread object; /* a global reference */
    UT_hash_handle hh;
} takt_unmounted;

static jobject(JNICALL *real_take)(JNIEnv *, jclass);
static jfieldID is_listed;

#define MOUNTS(subject) subject " | invokestatic java/lang/TaktSerial.mounts(Ljava/lang/Thread;)V"

static const takt_hook hooks[] = {
    {TAKT_HOOK_AROUND, VIRTUAL_THREAD, "runContinuation()V",
     .code = MOUNTS("aload_0") " | lconst_0", .exit_code = MOUNTS("pop2 | aconst_null")},
};

static const takt_hook unblocker_hooks[] = {
    {TAKT_HOOK_ENTRY, VIRTUAL_THREAD, "afterYield()V",
     .code = "aload_0 | dup | getfield this.state:I" STATE("BLOCKING") STATE("WAITING")
         STATE("TIMED_WAITING") " | invokestatic java/lang/TaktSerial.unmounted("
                                "Ljava/lang/Thread;IIII)V"},
};

static takt_unmounted *find(const takt_serial *serial, const takt_thread *thread) {
    takt_unmounted *waiter;
    HASH_FIND_PTR(serial->unmounted, &thread, waiter);
    return waiter;
}

static void forget(takt_serial *serial, JNIEnv *jni, takt_unmounted *waiter) {
    HASH_DEL(serial->unmounted, waiter);
    (*jni)->DeleteGlobalRef(jni, waiter->object);
    free(waiter);
}

static void remember(takt_serial *serial, JNIEnv *jni, const takt_thread *thread, jthread object) {
    takt_unmounted *waiter = malloc(sizeof *waiter);
    if (waiter) {
        *waiter = (takt_unmounted){.thread = thread, .object = (*jni)->NewGlobalRef(jni, object)};
        HASH_ADD_PTR(serial->unmounted, thread, waiter);
    }
    if (!waiter || !waiter->hh.tbl)
        takt_scheduler_fail(serial->scheduler);
}

static void JNICALL awaits_monitor(JNIEnv *jni, jclass bridge, jthread object) {
    (void)bridge;
    takt_managed_thread *managed;
    takt_serial *serial = takt_serial_enter(takt_thread_current(), &managed);
    if (!serial)
        return;
    const takt_thread *thread = takt_thread_of(jni, object);
    if (!find(serial, thread))
        remember(serial, jni, thread, object);
    takt_serial_leave(serial);
}

/* `object` is NULL once it has left its carrier again. */
static void JNICALL mounts(JNIEnv *jni, jclass bridge, jthread object) {
    (void)bridge;
    takt_managed_thread *managed = takt_managed_enter(takt_thread_current());
    if (!managed)
        return;
    takt_serial *serial = managed->serial;
    serial->has_virtual_threads = true;
    (*jni)->DeleteGlobalRef(jni, managed->mounted);
    managed->mounted = (*jni)->NewGlobalRef(jni, object);
    takt_unmounted *waiter = object ? find(serial, takt_thread_of(jni, object)) : NULL;
    if (waiter)
        forget(serial, jni, waiter);
    takt_serial_leave(serial);
}

bool takt_virtual_threads_block_turn(const takt_serial *serial) {
    const takt_managed_thread *managed = serial->running;
    jint state = 0;
    if (serial->has_virtual_threads && takt_managed_is_acting(managed) && !managed->wait)
        TAKT_JVMTI(GetThreadState, managed->mounted ? managed->mounted : managed->thread->object,
                   &state);
    return state &
           (JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER | JVMTI_THREAD_STATE_IN_OBJECT_WAIT);
}

static bool is_any_listed(const takt_serial *serial, JNIEnv *jni) {
    for (const takt_unmounted *waiter = serial->unmounted; waiter; waiter = waiter->hh.next) {
        if ((*jni)->GetBooleanField(jni, waiter->object, is_listed))
            return true;
    }
    return false;
}

void takt_virtual_threads_review(takt_serial *serial) {
    if (!serial->unblocker || !serial->unmounted)
        return;
    /* A look at all of them is paid for by as many steps, unless nothing else can run. */
    bool is_due = serial->recorded || !takt_scheduler_others_wait(serial->scheduler, 0) ||
                  ++serial->unreviewed_steps >= HASH_COUNT(serial->unmounted);
    if (!is_due)
        return;
    serial->unreviewed_steps = 0;
    if (is_any_listed(serial, takt_jvm_jni())) {
        takt_scheduled_wake(serial->scheduler, serial->unblocker->scheduled);
        serial->unblocker = NULL;
    }
}

static jobject JNICALL take_list(JNIEnv *jni, jclass type) {
    takt_managed_thread *managed = takt_managed_enter_to_block(takt_thread_current());
    if (!managed)
        return real_take(jni, type);
    takt_serial *serial = managed->serial;
    is_listed = (*jni)->GetFieldID(jni, type, "onWaitingList", "Z");
    takt_managed_catch_up(managed);
    while (!is_any_listed(serial, jni)) {
        serial->unblocker = managed;
        takt_managed_block(managed, TAKT_WAIT_PARK, TAKT_NEVER);
    }
    takt_serial_leave(serial);
    return real_take(jni, type);
}

void takt_virtual_threads_free(takt_serial *serial) {
    while (serial->unmounted)
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): deleting the head moves it.
        forget(serial, takt_jvm_jni(), serial->unmounted);
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktSerial, mounts, mounts),
    TAKT_NATIVE(TaktSerial, awaitsMonitor, awaits_monitor),
};

static bool has_unblocker(void) {
    return takt_jvm.version >= FIRST_WITH_UNBLOCKER &&
           takt_run_has(takt_run_current(), TAKT_FEATURE_SCHEDULED_UNBLOCKER);
}

void takt_virtual_threads_load(takt_setup *setup) {
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    if (has_unblocker())
        takt_setup_hooks(setup, unblocker_hooks, TAKT_COUNT(unblocker_hooks));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}

void *takt_virtual_threads_bind(const takt_native_binding *binding) {
    static const takt_native_swap swap = {VIRTUAL_THREAD, "takeVirtualThreadListToUnblock",
                                          (void *)take_list, (void **)&real_take};
    return has_unblocker() ? takt_native_swap_find(&swap, 1, binding) : NULL;
}
