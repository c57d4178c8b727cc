#include "agent/suites/suites.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/failures/throwable.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/order/order.h"
#include "agent/run/threads.h"

enum {
    LOCAL_REFERENCES = 32
};

static struct {
    char *option_text;
    takt_run *standing_by;
    pthread_mutex_t turn; /* held by the thread that runs a suite */
    atomic_uint count;
    atomic_bool has_failed;
} suites = {.turn = PTHREAD_MUTEX_INITIALIZER};

takt_error takt_suites_host(const char *option_text) {
    suites.option_text = strdup(option_text ? option_text : "");
    suites.standing_by = takt_run_current();
    takt_run_stand_by();
    return suites.option_text ? TAKT_OK : takt_error_no_memory();
}

bool takt_suites_are_hosted(void) {
    return suites.option_text != NULL;
}

uint32_t takt_suites_count(void) {
    return suites.count;
}

bool takt_suites_disown(JNIEnv *jni, jthread thread) {
    if (!takt_suites_are_hosted() || takt_thread_of(jni, thread))
        return false;
    takt_buffer name = {0};
    takt_thread_append_name(&name, thread);
    bool is_takts = strncmp(takt_buffer_text(&name), "takt-", strlen("takt-")) == 0;
    takt_buffer_free(&name);
    return !is_takts;
}

/* A replay is of one suite, and lets the others run by themselves. */
static bool is_wanted(const char *name) {
    const takt_trace_reader *reader = takt_run_reader(suites.standing_by);
    return !reader || strcmp(takt_trace_reader_summary(reader)->facts.main_class, name) == 0;
}

/* The tests go on unrecorded, and the command then fails. */
static bool start_run(JNIEnv *jni, const char *name) {
    takt_verdict_begin();
    takt_run *run;
    takt_error error = takt_run_open(suites.option_text, &run);
    if (!error) {
        suites.count++;
        suites.has_failed = false;
        takt_run_set_name(run, name);
        error = takt_run_begin(run, jni);
    }
    if (!error)
        return true;
    takt_verdict verdict = {.outcome = TAKT_OUTCOME_FAILED,
                            .status = TAKT_EXIT_FAILED,
                            .sentence = takt_error_text(error)};
    if (!takt_verdict_end(&verdict))
        takt_say("%s", verdict.sentence);
    takt_error_free(error);
    if (run)
        takt_run_stand_by();
    return false;
}

/* Returns the run's number, or 0. */
static jint JNICALL open_run(JNIEnv *jni, jclass bridge, jstring suite) {
    (void)bridge;
    takt_buffer name = {0};
    takt_string_append(&name, jni, suite);
    bool has_begun = false;
    if (is_wanted(takt_buffer_text(&name))) {
        pthread_mutex_lock(&suites.turn);
        has_begun = start_run(jni, takt_buffer_text(&name));
        if (!has_begun)
            pthread_mutex_unlock(&suites.turn);
    }
    takt_buffer_free(&name);
    return has_begun ? (jint)suites.count : 0;
}

/* Returns whether threads of the run are stopped for good. */
static jboolean JNICALL close_run(JNIEnv *jni, jclass bridge) {
    (void)bridge;
    takt_run *run = takt_run_current();
    takt_thread *thread = takt_thread_current();
    if (takt_order && takt_order->is_in_turn(thread))
        takt_order->halting(thread);
    takt_conclusion conclusion = {.outcome = TAKT_OUTCOME_DONE,
                                  .end = {.reason = TAKT_END_EXIT, .status = suites.has_failed}};
    int forced = takt_run_finish(run, jni, &conclusion);
    if (forced != TAKT_STATUS_UNKNOWN)
        _exit(forced);
    takt_run_stand_by();
    takt_threads_end(thread);
    return takt_run_clear(run, jni).threads > 0;
}

static void JNICALL let_next_begin(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    pthread_mutex_unlock(&suites.turn);
}

static void JNICALL lock_set_up(JNIEnv *jni, jclass bridge, jboolean is_taken) {
    (void)jni, (void)bridge;
    static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    (is_taken ? pthread_mutex_lock : pthread_mutex_unlock)(&lock);
}

static jboolean JNICALL is_in_run(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    const takt_run *run = takt_run_current();
    const takt_thread *thread = takt_thread_current();
    if (!thread || !takt_run_is_active(run))
        return false;
    if (takt_order)
        return takt_order->is_in_turn(thread);
    return !takt_run_is_serial(run) || thread->scheduler;
}

static void JNICALL reached_back(JNIEnv *jni, jclass bridge) {
    if (is_in_run(jni, bridge))
        takt_run_uncontrolled(takt_run_current(), "suite",
                              "the suite uses an actor that was made before it began");
}

/* Java's Optional and Scala's Some both keep it in `value`. */
static jthrowable throwable_in(JNIEnv *jni, jobject holder) {
    if (!holder || (*jni)->IsInstanceOf(jni, holder, (*jni)->FindClass(jni, "java/lang/Throwable")))
        return holder;
    jfieldID value =
        (*jni)->GetFieldID(jni, (*jni)->GetObjectClass(jni, holder), "value", "Ljava/lang/Object;");
    return takt_java_threw(jni) ? NULL : (*jni)->GetObjectField(jni, holder, value);
}

static void JNICALL note_failure(JNIEnv *jni, jclass bridge, jstring test, jobject holder) {
    takt_thread *thread = takt_thread_current();
    /* A reporter may copy the failure, or pass it on to another framework. */
    if (!is_in_run(jni, bridge) || thread->aside ||
        (*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) != JNI_OK)
        return;
    suites.has_failed = true;
    takt_thread_hide(thread);
    takt_buffer detail = {0}, stack = {0};
    takt_string_append(&detail, jni, test);
    jthrowable thrown = throwable_in(jni, holder);
    if (thrown) {
        takt_buffer_append_text(&detail, ": ");
        takt_throwable_append_summary(&detail, jni, thrown);
        takt_throwable_append_stack(&stack, jni, thrown);
    }
    takt_run *run = takt_run_current();
    takt_run_note(run, &(takt_note){.type = TAKT_NOTE_FAILURE,
                                    .kind = "test",
                                    .detail = takt_buffer_text(&detail),
                                    .turn = takt_run_turn(run),
                                    .stack = takt_buffer_text(&stack)});
    takt_buffer_free(&detail);
    takt_buffer_free(&stack);
    takt_thread_unhide(thread);
    (*jni)->PopLocalFrame(jni, NULL);
}

static jboolean JNICALL is_hosting(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    return takt_suites_are_hosted();
}

static const JNINativeMethod natives[] = {
    TAKT_NATIVE("isHosting", "()Z", is_hosting),
    TAKT_NATIVE("openRun", "(Ljava/lang/String;)I", open_run),
    TAKT_NATIVE("closeRun", "()Z", close_run),
    TAKT_NATIVE("letNextBegin", "()V", let_next_begin),
    TAKT_NATIVE("lockSetUp", "(Z)V", lock_set_up),
    TAKT_NATIVE("isInRun", "()Z", is_in_run),
    TAKT_NATIVE("reachedBack", "()V", reached_back),
    TAKT_NATIVE("noteFailure", "(Ljava/lang/String;Ljava/lang/Object;)V", note_failure),
};

static bool load(takt_setup *setup) {
    takt_setup_natives(setup, "java/lang/TaktSuites", natives, TAKT_COUNT(natives));
    if (takt_suites_are_hosted())
        takt_suite_rows_load(setup);
    return takt_suites_are_hosted();
}

const takt_part takt_suites_part = {.load = load};
