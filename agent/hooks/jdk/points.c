#include "agent/hooks/jdk/points.h"

#include "agent/jvm/names.h"

/* The bits of Thread.taktQuiet. */
enum {
    IN_SECTION = 1,
    IN_MACHINERY = 4,
};

static jint quiet_of(const takt_thread *thread) {
    return (*thread->jni)->GetIntField(thread->jni, thread->object, takt_java.quiet);
}

bool takt_is_in_section(const takt_thread *thread) {
    return quiet_of(thread) == IN_SECTION;
}

bool takt_is_in_machinery(const takt_thread *thread) {
    return quiet_of(thread) >= IN_MACHINERY;
}

static jboolean JNICALL begin_section(JNIEnv *jni, jclass bridge, jint stripe, jboolean is_write) {
    (void)jni, (void)bridge;
    return takt_the_control->begin_access(takt_thread_current(), (uint32_t)stripe % TAKT_STRIPES,
                                          is_write);
}

static void JNICALL end_section(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_the_control->end_access(takt_thread_current());
}

static jboolean JNICALL takes_points(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    return takt_the_control->is_acting(takt_thread_current());
}

static void JNICALL locked(JNIEnv *jni, jclass bridge, jobject monitor, jint class_name) {
    (void)jni, (void)bridge;
    takt_the_control->locked(takt_thread_current(), monitor,
                             takt_name_hash((takt_name)class_name) % TAKT_STRIPES);
}

/* For a new lock, atomic or collection; 0 if its accesses are to stay out of the order. Which
 * stripe it gets matters only to the size of the trace. */
static jint JNICALL new_stripe(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_thread_current();
    if (!thread || thread->acting == &thread->scratch)
        return 0;
    return (jint)((thread->own.id + thread->stripes_made++) % (TAKT_STRIPES - 2)) + 2;
}

static void JNICALL low_level(JNIEnv *jni, jclass bridge, jstring field) {
    (void)bridge;
    uint64_t hash = takt_name_hash(takt_name_of_string(jni, field));
    takt_the_control->merge_low_level((uint32_t)hash % TAKT_STRIPES);
}

#define INPUT_NATIVE(name, kind)                                                                   \
    static jlong JNICALL name(JNIEnv *jni, jclass bridge, jlong real) {                            \
        (void)jni, (void)bridge;                                                                   \
        return takt_the_control->input(takt_thread_current(), kind, real);                         \
    }

INPUT_NATIVE(progress, TAKT_INPUT_PROGRESS)
INPUT_NATIVE(measurement, TAKT_INPUT_MEASUREMENT)
INPUT_NATIVE(thread_id, TAKT_INPUT_THREAD_ID)
INPUT_NATIVE(uuid_half, TAKT_INPUT_UUID)

static jboolean JNICALL takes_input(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    return takt_the_control->takes_input(takt_thread_current());
}

static jstring JNICALL text_input(JNIEnv *jni, jclass bridge, jstring real) {
    (void)bridge;
    takt_thread *thread = takt_thread_current();
    if (!real || !takt_the_control->is_acting(thread))
        return real;
    takt_name name = takt_name_of_string(jni, real);
    takt_name served = (takt_name)takt_the_control->input(thread, TAKT_INPUT_NAME, name);
    return served == name ? real : (*jni)->NewStringUTF(jni, takt_name_text(served));
}

/* The thread has seen that something is over, so what it does next must come after that. */
static void JNICALL catch_up(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_thread_current();
    if (takt_the_control->block(thread))
        takt_the_control->unblock(thread);
}

static void JNICALL forking(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    if (takt_the_control->is_acting(takt_thread_current()))
        takt_run_uncontrolled(takt_run_current(), "fork-join",
                              "the program forks tasks, as a parallel stream does, and their order "
                              "is not recorded");
}

static void JNICALL ran_on_close(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_run_uncontrolled(takt_run_current(), "run-on-close",
                          "a timer's task ran as its scheduler closed, which a replay leaves out");
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktPoints, beginSection, begin_section),
    TAKT_NATIVE(TaktPoints, endSection, end_section),
    TAKT_NATIVE(TaktPoints, takesPoints, takes_points),
    TAKT_NATIVE(TaktPoints, locked, locked),
    TAKT_NATIVE(TaktPoints, nextStripe, new_stripe),
    TAKT_NATIVE(TaktPoints, lowLevel, low_level),
    TAKT_NATIVE(TaktPoints, progress, progress),
    TAKT_NATIVE(TaktPoints, measurement, measurement),
    TAKT_NATIVE(TaktPoints, threadId, thread_id),
    TAKT_NATIVE(TaktPoints, uuidHalf, uuid_half),
    TAKT_NATIVE(TaktPoints, takesInput, takes_input),
    TAKT_NATIVE(TaktPoints, textInput, text_input),
    TAKT_NATIVE(TaktPoints, catchUp, catch_up),
    TAKT_NATIVE(TaktPoints, forked, forking),
    TAKT_NATIVE(TaktPoints, ranOnClose, ran_on_close),
};

void takt_points_load(takt_setup *setup) {
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
