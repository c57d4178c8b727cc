/* The JDK's waits, as steps of the order. */
#include "agent/control/order/order.h"
#include "agent/hooks/jdk/waiting.h"
#include "agent/jvm/java.h"
#include "base/real_time.h"

/* The calling thread, if the wait that it is about to make is part of the order. */
static takt_thread *waiter(JNIEnv *jni, bool needs_section) {
    takt_thread *thread = takt_thread_current();
    if (!thread || !takt_order->is_in_turn(thread) || takt_thread_is_virtual(jni))
        return NULL;
    needs_section &= !takt_options_have_window(takt_run_options(takt_run_current()));
    if (takt_order_thread() &&
        (needs_section ? takt_order_is_in_section(thread) : !takt_order_is_in_machinery(thread)))
        return thread;
    takt_order->rest(thread);
    return NULL;
}

/* A replay returns at once when its step comes, which parking is always free to do. */
static void JNICALL park(JNIEnv *jni, jobject unsafe, jboolean absolute, jlong time) {
    takt_thread *thread = waiter(jni, true);
    takt_order_wait wait = {TAKT_ORDER_PARK, .is_timed = time != 0, .is_absolute = absolute,
                            .amount = time, .unit_ns = absolute ? TAKT_NS_PER_MS : 1};
    if (thread && !takt_order->block(thread, wait))
        return;
    takt_real.park(jni, unsafe, absolute, time);
    if (thread)
        takt_order->unblock(thread);
}

static void JNICALL yield(JNIEnv *jni, jclass type) {
    takt_thread *thread = takt_order_thread();
    if (thread && takt_order_is_in_machinery(thread))
        thread = NULL;
    if (thread && !takt_order->block(thread, (takt_order_wait){.is_timed = true, .unit_ns = 1}))
        return;
    takt_real.yield(jni, type);
    if (thread)
        takt_order->unblock(thread);
}

/* Ends a wait that can be interrupted. Returns whether a replay must now let the JVM throw. */
static bool end_wait(JNIEnv *jni, takt_thread *thread, bool has_waited) {
    jthrowable thrown = (*jni)->ExceptionOccurred(jni);
    (*jni)->ExceptionClear(jni);
    if (has_waited)
        takt_order->unblock(thread);
    bool threw = takt_order_input(TAKT_INPUT_INTERRUPT, thrown != NULL);
    if (thrown)
        (*jni)->Throw(jni, thrown);
    return threw && !has_waited;
}

static void JNICALL sleep_for(JNIEnv *jni, jclass type, jlong amount) {
    takt_thread *thread = amount < 0 ? NULL : waiter(jni, false);
    takt_order_wait wait = {TAKT_ORDER_SLEEP, .is_timed = true, .amount = amount,
                            .unit_ns = takt_sleep_unit_ns()};
    bool waits = !thread || takt_order->block(thread, wait);
    if (waits)
        takt_real.sleep(jni, type, amount);
    if (thread && end_wait(jni, thread, waits))
        takt_real.sleep(jni, type, 0);
}

static void JNICALL wait_for_notify(JNIEnv *jni, jobject monitor, jlong millis) {
    takt_thread *thread = millis < 0 ? NULL : waiter(jni, false);
    if (thread && !takt_java_holds_lock(jni, monitor))
        thread = NULL;
    takt_order_wait wait = {TAKT_ORDER_NOTIFY, monitor, .is_timed = millis != 0, .amount = millis,
                            .unit_ns = TAKT_NS_PER_MS};
    bool waits = !thread || takt_order->block(thread, wait);
    if (waits)
        takt_real.wait(jni, monitor, millis);
    if (thread && end_wait(jni, thread, waits))
        takt_real.wait(jni, monitor, 1);
}

void *takt_order_bind(const takt_native_binding *binding) {
    static const takt_waiting_natives ordered = {
        .park = park, .yield = yield, .sleep = sleep_for, .wait = wait_for_notify};
    return takt_waiting_natives_swap(&ordered, binding);
}
