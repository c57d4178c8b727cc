#include "agent/hooks/jdk/waiting.h"

#include "agent/jvm/jvm.h"
#include "base/real_time.h"

static struct {
    void(JNICALL *park)(JNIEnv *, jobject unsafe, jboolean absolute, jlong time);
    void(JNICALL *unpark)(JNIEnv *, jobject unsafe, jobject thread);
    void(JNICALL *sleep)(JNIEnv *, jclass, jlong amount);
    void(JNICALL *yield)(JNIEnv *, jclass);
    void(JNICALL *interrupt)(JNIEnv *, jobject thread);
    void(JNICALL *wait)(JNIEnv *, jobject monitor, jlong millis);
} real;

void takt_really_wait(JNIEnv *jni, const takt_wait *wait) {
    if (wait->kind == TAKT_WAIT_PARK)
        real.park(jni, wait->receiver, wait->is_absolute, wait->amount);
    else if (wait->kind == TAKT_WAIT_SLEEP)
        real.sleep(jni, wait->receiver, wait->amount);
    else if (wait->kind == TAKT_WAIT_NOTIFY)
        real.wait(jni, wait->receiver, wait->amount);
    else
        real.yield(jni, wait->receiver);
}

void takt_really_wait_on(JNIEnv *jni, jobject monitor, jlong millis) {
    real.wait(jni, monitor, millis);
}

void takt_really_interrupt(JNIEnv *jni, jthread thread) {
    real.interrupt(jni, thread);
}

static void carry_out(JNIEnv *jni, const takt_wait *wait) {
    /* The JVM throws for a negative time, but in parking. */
    bool is_valid = wait->amount >= 0 || wait->kind == TAKT_WAIT_PARK;
    if (!is_valid || !takt_the_control->wait(takt_thread_current(), jni, wait))
        takt_really_wait(jni, wait);
}

static void JNICALL park(JNIEnv *jni, jobject unsafe, jboolean absolute, jlong time) {
    carry_out(jni,
              &(takt_wait){TAKT_WAIT_PARK, unsafe, .is_timed = time != 0, .is_absolute = absolute,
                           .amount = time, .unit_ns = absolute ? TAKT_NS_PER_MS : 1});
}

static void JNICALL yield(JNIEnv *jni, jclass type) {
    carry_out(jni, &(takt_wait){TAKT_WAIT_NONE, type, .is_timed = true, .unit_ns = 1});
}

static void JNICALL sleep_for(JNIEnv *jni, jclass type, jlong amount) {
    carry_out(jni, &(takt_wait){TAKT_WAIT_SLEEP, type, .is_timed = true, .amount = amount,
                                .unit_ns = takt_jvm.version < 21 ? TAKT_NS_PER_MS : 1});
}

static void JNICALL wait_for_notify(JNIEnv *jni, jobject monitor, jlong millis) {
    carry_out(jni, &(takt_wait){TAKT_WAIT_NOTIFY, monitor, .is_timed = millis != 0,
                                .amount = millis, .unit_ns = TAKT_NS_PER_MS});
}

static void JNICALL unpark(JNIEnv *jni, jobject unsafe, jobject target) {
    if (!target || !takt_the_control->wake(takt_thread_current(), jni, target, false))
        real.unpark(jni, unsafe, target);
}

static void JNICALL interrupt(JNIEnv *jni, jobject target) {
    real.interrupt(jni, target);
    takt_the_control->wake(takt_thread_current(), jni, target, true);
}

static void JNICALL notified(JNIEnv *jni, jclass bridge, jobject monitor, jboolean all) {
    (void)bridge;
    takt_the_control->notify(takt_thread_current(), jni, monitor, all);
}

/* The JIT replaces these natives with its own code, so their callers are rewritten. */
static const takt_hook hooks[] = {
    {.kind = TAKT_HOOK_BEFORE_CALL,
     .class_name = "*",
     .call = "*.notify()V",
     .code = "dup | iconst_0 | invokestatic java/lang/TaktSerial.notified(Ljava/lang/Object;Z)V"},
    {.kind = TAKT_HOOK_BEFORE_CALL,
     .class_name = "*",
     .call = "*.notifyAll()V",
     .code = "dup | iconst_1 | invokestatic java/lang/TaktSerial.notified(Ljava/lang/Object;Z)V"},
};

static const takt_native natives[] = {
    TAKT_NATIVE(TaktSerial, notifiedByHolder, notified),
};

void takt_waiting_load(takt_setup *setup) {
    if (takt_control_needs(TAKT_NEEDS_WAKES))
        takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}

#define SWAP(class_glob, name, function, member)                                                   \
    { class_glob, name, (void *)(function), (void **)&real.member }

void *takt_waiting_bind(const takt_native_binding *binding) {
    static const takt_native_swap waits[] = {
        SWAP("*/misc/Unsafe", "park", park, park),
        SWAP("java/lang/Thread", "sleep", sleep_for, sleep),
        SWAP("java/lang/Thread", "sleep0", sleep_for, sleep),
        SWAP("java/lang/Thread", "sleepNanos0", sleep_for, sleep),
        SWAP("java/lang/Thread", "yield", yield, yield),
        SWAP("java/lang/Thread", "yield0", yield, yield),
        SWAP("java/lang/Object", "wait", wait_for_notify, wait),
        SWAP("java/lang/Object", "wait0", wait_for_notify, wait),
    };
    static const takt_native_swap wakes[] = {
        SWAP("*/misc/Unsafe", "unpark", unpark, unpark),
        SWAP("java/lang/Thread", "interrupt0", interrupt, interrupt),
    };
    void *replacement = takt_native_swap_find(waits, TAKT_COUNT(waits), binding);
    /* The real ones are kept in any case. */
    void *wake = takt_native_swap_find(wakes, TAKT_COUNT(wakes), binding);
    return wake && takt_control_needs(TAKT_NEEDS_WAKES) ? wake : replacement;
}
