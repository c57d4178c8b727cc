#include "agent/control/serial/parking.h"

#include "agent/control/serial/baton.h"
#include "agent/control/serial/threads.h"
#include "agent/control/serial/virtual_time.h"
#include "agent/hooks/jdk/waiting.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

takt_runner *takt_runner_enter_to_block(void) {
    takt_runner *runner = takt_runner_enter();
    if (!runner)
        return NULL;
    if (runner->serial->running != runner) {
        takt_serial_leave(runner->serial);
        return NULL;
    }
    return runner;
}

bool takt_runner_is_interrupted(takt_runner *runner) {
    jint state = 0;
    if (runner->may_be_interrupted)
        TAKT_JVMTI(GetThreadState, NULL, &state);
    runner->may_be_interrupted = state & JVMTI_THREAD_STATE_INTERRUPTED;
    return runner->may_be_interrupted;
}

static void block_for_permit(takt_runner *runner, bool absolute, jlong time) {
    if (runner->has_permit || time < 0 || (absolute && time == 0) ||
        takt_runner_is_interrupted(runner))
        return;
    /* That may pause, and a permit may come meanwhile. */
    takt_runner_catch_up(runner);
    if (runner->has_permit)
        return;
    uint64_t deadline = TAKT_NEVER;
    if (absolute)
        deadline = takt_clock_at_epoch_ms(time);
    else if (time)
        deadline = takt_clock_after(runner->serial, (uint64_t)time, 1);
    takt_runner_block(runner, TAKT_WAIT_PARK, deadline);
}

static void JNICALL park(JNIEnv *jni, jobject unsafe, jboolean absolute, jlong time) {
    takt_runner *runner = takt_runner_enter_to_block();
    if (!runner) {
        takt_real.park(jni, unsafe, absolute, time);
        return;
    }
    block_for_permit(runner, absolute, time);
    runner->has_permit = false;
    takt_serial_leave(runner->serial);
}

/* Returns whether `thread` is a runner that is not really parked. */
static bool rouse(JNIEnv *jni, jthread thread, bool interrupt) {
    takt_runner *caller;
    takt_serial *serial = thread ? takt_serial_enter(&caller) : NULL;
    if (!serial)
        return false;
    takt_runner_expose(caller, false);
    takt_runner *target = takt_runner_of(jni, thread);
    if (target) {
        target->has_permit = true;
        target->may_be_interrupted |= interrupt;
        bool is_interruptible = target->wait == TAKT_WAIT_SLEEP || target->wait == TAKT_WAIT_NOTIFY;
        if (target->wait == TAKT_WAIT_PARK || (interrupt && is_interruptible))
            takt_strand_wake(serial->scheduler, target->strand);
        if (!caller && !takt_order)
            takt_serial_intrusion(serial, "woke a thread");
    }
    bool is_on_baton = target && target->wait == TAKT_WAIT_PARK;
    takt_serial_leave(serial);
    return is_on_baton;
}

static void JNICALL unpark(JNIEnv *jni, jobject unsafe, jobject thread) {
    if (!rouse(jni, thread, false))
        takt_real.unpark(jni, unsafe, thread);
}

static void JNICALL interrupt(JNIEnv *jni, jobject thread) {
    takt_real.interrupt(jni, thread);
    rouse(jni, thread, true);
}

void takt_parking_nudge(JNIEnv *jni, jthread thread) {
    /* Since JDK 14 the Java half of an interrupt sets the flag; before, this half did too. */
    jint state = JVMTI_THREAD_STATE_INTERRUPTED;
    if (takt_jvm.version < 14)
        TAKT_JVMTI(GetThreadState, thread, &state);
    takt_real.interrupt(jni, thread);
    if (state & JVMTI_THREAD_STATE_INTERRUPTED)
        return;
    jmethodID test = (*jni)->GetMethodID(jni, takt_java.thread, "isInterrupted", "(Z)Z");
    if (test)
        (*jni)->CallNonvirtualBooleanMethod(jni, thread, takt_java.thread, test, JNI_TRUE);
    takt_java_threw(jni);
}

static void JNICALL sleep_for(JNIEnv *jni, jclass type, jlong amount) {
    takt_runner *runner = amount < 0 ? NULL : takt_runner_enter_to_block();
    if (!runner) {
        takt_real.sleep(jni, type, amount);
        return;
    }
    if (amount == 0) {
        takt_runner_poll(runner);
    } else if (!takt_runner_is_interrupted(runner)) {
        takt_runner_catch_up(runner);
        uint64_t deadline =
            takt_clock_after(runner->serial, (uint64_t)amount, takt_sleep_unit_ns());
        takt_runner_block(runner, TAKT_WAIT_SLEEP, deadline);
    }
    bool must_throw = takt_runner_is_interrupted(runner);
    takt_serial_leave(runner->serial);
    if (must_throw)
        takt_real.sleep(jni, type, 0);
}

static void JNICALL yield(JNIEnv *jni, jclass type) {
    takt_runner *runner = takt_runner_enter();
    if (!runner) {
        takt_real.yield(jni, type);
        return;
    }
    takt_runner_poll(runner);
    takt_serial_leave(runner->serial);
}

void *takt_parking_bind_wakers(const takt_native_binding *binding) {
    return takt_waiting_natives_swap(
        &(takt_waiting_natives){.unpark = unpark, .interrupt = interrupt}, binding);
}

void *takt_parking_bind(const takt_native_binding *binding) {
    static const takt_waiting_natives on_baton = {
        .park = park, .unpark = unpark, .sleep = sleep_for, .yield = yield, .interrupt = interrupt};
    return takt_waiting_natives_swap(&on_baton, binding);
}
