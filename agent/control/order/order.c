#include "agent/control/order/order.h"

#include <string.h>

#include "agent/hooks/jdk/printing.h"
#include "agent/hooks/jdk/sections.h"
#include "agent/jvm/java.h"
#include "agent/jvm/names.h"

/* The bits of Thread.taktQuiet. */
enum {
    IN_SECTION = 1,
    IN_MACHINERY = 4,
};

const takt_order_backend *takt_order;

/* The innermost initialiser of this thread that has had an effect. */
static _Thread_local struct {
    uint32_t depth;
    takt_id id;
} admitted;

takt_id takt_dead_letter_id(takt_id sender, uint64_t ordinal) {
    return takt_hash_pair(takt_hash_pair(sender, ordinal), takt_hash_text("dead", 4));
}

takt_id takt_exit_id(int signal) {
    return takt_hash_pair(takt_hash_text("exit", 4), (uint64_t)signal);
}

takt_id takt_machine_id(void) {
    return takt_hash_text("machine", 7);
}

static void admit(const takt_thread *thread) {
    admitted.depth = thread->initialising;
    admitted.id = thread->acting->id;
}

static bool is_admitted(const takt_thread *thread) {
    if (thread->initialising < admitted.depth)
        admit(thread);
    /* An actor's turn can nest in an initialiser. */
    return thread->acting == thread->owner ||
           (thread->initialising == admitted.depth && thread->acting->id == admitted.id);
}

takt_thread *takt_order_thread(void) {
    takt_thread *thread = takt_thread_current();
    bool applies =
        thread && !thread->aside && is_admitted(thread) && takt_order->is_in_turn(thread);
    return applies ? thread : NULL;
}

takt_thread *takt_order_thread_for_effect(void) {
    takt_thread *thread = takt_thread_current();
    if (!thread || thread->aside || !takt_order->is_in_turn(thread))
        return NULL;
    if (thread->initialising)
        admit(thread);
    return thread;
}

static jint quiet_of(const takt_thread *thread) {
    return (*thread->jni)->GetIntField(thread->jni, thread->object, takt_java.quiet);
}

bool takt_order_is_in_section(const takt_thread *thread) {
    return quiet_of(thread) == IN_SECTION;
}

bool takt_order_is_in_machinery(const takt_thread *thread) {
    return quiet_of(thread) >= IN_MACHINERY;
}

int64_t takt_order_input(takt_input_kind kind, int64_t real) {
    takt_thread *thread = takt_thread_current();
    if (!thread || !takt_java.quiet || thread->acting == &thread->scratch ||
        takt_order_is_in_machinery(thread))
        return real;
    if (takt_order_thread())
        return takt_order->input(thread, kind, real);
    if (thread->acting == thread->owner)
        return real;
    return takt_order->initialiser_input(thread->acting->id, thread->acting->effects++, kind, real);
}

int64_t takt_order_clock(takt_clock_kind clock, int64_t real) {
    const takt_thread *thread = takt_order->clock && takt_java.quiet ? takt_order_thread() : NULL;
    return thread && !takt_order_is_in_machinery(thread)
               ? takt_order->clock(clock, real)
               : takt_order_input(takt_clock_input(clock), real);
}

static jboolean JNICALL begin_section(JNIEnv *jni, jclass bridge, jint stripe, jboolean is_write) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_order_thread();
    if (thread)
        takt_order->begin_section(thread, (uint32_t)stripe % TAKT_STRIPES, is_write);
    return thread != NULL;
}

static void JNICALL end_section(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_order->end_section(takt_thread_current());
}

static jboolean JNICALL takes_points(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    return takt_order_thread() != NULL;
}

static void JNICALL locked(JNIEnv *jni, jclass bridge, jobject monitor, jint class_name) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_order_thread();
    if (thread)
        takt_order->locked(thread, monitor, takt_name_hash((takt_name)class_name) % TAKT_STRIPES);
}

/* For a new lock, atomic or collection; 0 if its accesses are to stay out of the order. Which
 * stripe it gets matters only to the size of the trace. */
static jint JNICALL new_stripe(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    static _Thread_local uint32_t made;
    const takt_thread *thread = takt_thread_current();
    if (!thread || thread->acting == &thread->scratch)
        return 0;
    return (jint)((thread->own.id + made++) % (TAKT_STRIPES - 2)) + 2;
}

static void JNICALL low_level(JNIEnv *jni, jclass bridge, jstring field) {
    (void)bridge;
    uint64_t hash = takt_name_hash(takt_name_of_string(jni, field));
    takt_order->merge_low_level((uint32_t)hash % TAKT_STRIPES);
}

#define INPUT_NATIVE(name, kind)                                                                   \
    static jlong JNICALL name(JNIEnv *jni, jclass bridge, jlong real) {                            \
        (void)jni, (void)bridge;                                                                   \
        return takt_order_input(kind, real);                                                       \
    }

INPUT_NATIVE(progress, TAKT_INPUT_PROGRESS)
INPUT_NATIVE(measurement, TAKT_INPUT_MEASUREMENT)
INPUT_NATIVE(thread_id, TAKT_INPUT_THREAD_ID)
INPUT_NATIVE(uuid_half, TAKT_INPUT_UUID)

static jboolean JNICALL takes_input(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    const takt_thread *thread = takt_thread_current();
    return thread && thread->acting != &thread->scratch &&
           (thread->acting != thread->owner || takt_order->is_in_turn(thread));
}

static jstring JNICALL text_input(JNIEnv *jni, jclass bridge, jstring real) {
    (void)bridge;
    takt_thread *thread = takt_order_thread();
    if (!thread || !real)
        return real;
    takt_name name = takt_name_of_string(jni, real);
    takt_name served = takt_order->name_input(thread, name);
    return served == name ? real : (*jni)->NewStringUTF(jni, takt_name_text(served));
}

/* The thread has seen that something is over, so what it does next must come after that. */
static void JNICALL catch_up(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_order_thread();
    if (thread && takt_order->block(thread, (takt_order_wait){0}))
        takt_order->unblock(thread);
}

static void JNICALL forking(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    if (takt_order_thread())
        takt_run_uncontrolled(takt_run_current(), "fork-join",
                              "the program forks tasks, as a parallel stream does, and their order "
                              "is not recorded");
}

static void JNICALL ran_on_close(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_run_uncontrolled(takt_run_current(), "run-on-close",
                          "a timer's task ran as its scheduler closed, which a replay leaves out");
}

static void JNICALL halting(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_thread_current();
    if (thread && takt_order->is_in_turn(thread))
        takt_order->halting(thread);
}

static const JNINativeMethod natives[] = {
    TAKT_NATIVE("beginSection", "(IZ)Z", begin_section),
    TAKT_NATIVE("endSection", "()V", end_section),
    TAKT_NATIVE("takesPoints", "()Z", takes_points),
    TAKT_NATIVE("locked", "(Ljava/lang/Object;I)V", locked),
    TAKT_NATIVE("nextStripe", "()I", new_stripe),
    TAKT_NATIVE("lowLevel", "(Ljava/lang/String;)V", low_level),
    TAKT_NATIVE("progress", "(J)J", progress),
    TAKT_NATIVE("measurement", "(J)J", measurement),
    TAKT_NATIVE("threadId", "(J)J", thread_id),
    TAKT_NATIVE("uuidHalf", "(J)J", uuid_half),
    TAKT_NATIVE("takesInput", "()Z", takes_input),
    TAKT_NATIVE("textInput", "(Ljava/lang/String;)Ljava/lang/String;", text_input),
    TAKT_NATIVE("catchUp", "()V", catch_up),
    TAKT_NATIVE("forked", "()V", forking),
    TAKT_NATIVE("ranOnClose", "()V", ran_on_close),
    TAKT_NATIVE("halting", "()V", halting),
};

void takt_order_load(takt_setup *setup, const takt_order_backend *backend) {
    takt_order = backend;
    takt_order_hooks_load(setup);
    takt_printing_load(setup);
    takt_setup_natives(setup, "java/lang/TaktPoints", natives, TAKT_COUNT(natives));
}
