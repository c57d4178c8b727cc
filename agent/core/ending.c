#include "agent/core/ending.h"

#include <stdatomic.h>

#include "agent/core/part.h"
#include "agent/jvm/jvm.h"

/* A shell reports signal N as 128+N, and so does the JDK's handler. */
enum {
    SIGNAL_STATUS_BASE = 128,
    STATUS_MASK = 0xff,
    STATUS_OF_MAIN_THROWING = 1
};

static atomic_bool main_began;
static atomic_bool signalled;
static atomic_int status;
static _Atomic takt_id main_id;

bool takt_ending_main_began(void) {
    return main_began;
}

int takt_ending_finish(JNIEnv *jni) {
    int final_status = status;
    bool by_signal = signalled && final_status > SIGNAL_STATUS_BASE;
    takt_run *run = takt_run_current();
    bool has_run = main_began && !takt_run_options(run)->standby;
    takt_conclusion conclusion = {
        .outcome = has_run ? TAKT_OUTCOME_DONE : TAKT_OUTCOME_PASSIVE,
        .end = {.reason = by_signal ? TAKT_END_SIGNAL : TAKT_END_EXIT, .status = final_status},
    };
    return takt_run_finish(run, jni, &conclusion);
}

static void JNICALL main_found(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
    main_began = true;
}

static void JNICALL signal_arrived(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
    signalled = true;
}

static void JNICALL halting(JNIEnv *jni, jclass type, jint halt_status) {
    (void)jni, (void)type;
    status = halt_status & STATUS_MASK;
}

static void JNICALL thread_failed(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
    const takt_thread *thread = takt_thread_current();
    if (thread && thread->own.id == main_id)
        status = STATUS_OF_MAIN_THROWING;
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktEnding, mainFound, main_found),
    TAKT_NATIVE(TaktEnding, signalArrived, signal_arrived),
    TAKT_NATIVE(TaktEnding, halting, halting),
    TAKT_NATIVE(TaktEnding, threadFailed, thread_failed),

};

static const takt_hook ROWS[] = {
    {TAKT_HOOK_RETURN, "sun/launcher/LauncherHelper", "checkAndLoadMain(*",
     .code = "invokestatic java/lang/TaktEnding.mainFound()V"},
    {TAKT_HOOK_ENTRY, "java/lang/Terminator$1", "handle(*",
     .code = "invokestatic java/lang/TaktEnding.signalArrived()V"},
    {TAKT_HOOK_ENTRY, "java/lang/Shutdown", "halt(I)V",
     .code = "iload_0 | invokestatic java/lang/TaktEnding.halting(I)V"},
    {TAKT_HOOK_ENTRY, "java/lang/Thread", "dispatchUncaughtException(Ljava/lang/Throwable;)V",
     .code = "invokestatic java/lang/TaktEnding.threadFailed()V"},
};

static bool load(takt_setup *setup) {
    takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
    main_began = takt_jvm_is_embedded();
    return true;
}

static takt_error run_begin(takt_run *run, takt_thread *main_thread) {
    (void)run;
    main_id = main_thread->own.id;
    signalled = false;
    status = 0;
    return TAKT_OK;
}

const takt_part takt_ending_part = {
    .name = "ending", .depth = TAKT_DEPTH_RUN, .load = load, .run_begin = run_begin};
