#include "agent/hooks/jdk/threads.h"

#include <unistd.h>

#include "base/glob.h"

enum {
    SIGNAL_STATUS = 128,
    LAST_SIGNAL = 64,
};

static takt_thread_starter *real_start;

/* Threads of the JVM and its tools, which run none of the program. */
static const char *const service_threads[] = {
    "takt-*",
    "DestroyJavaVM",
    "SIG* handler",
    "Signal Dispatcher",
    "Attach Listener",
    "Notification Thread",
    "Service Thread",
    "Reference Handler",
    "Finalizer",
    "Secondary finalizer",
    "Common-Cleaner",
    "Cleaner-*",
    "C? CompilerThread*",
    "JVMCI*",
    "JFR *",
    "JFR: *",
    "JDWP *",
    "Async-profiler *",
    "Surrogate Locker Thread*",
    "VirtualThread-unblocker",
};

/* Those of them that a thread of the program starts and then joins. */
static const char *const joined_threads[] = {"JFR* Shutdown Hook", "Secondary finalizer"};

static const takt_hook state_hook = {TAKT_HOOK_RETURN, "java/lang/Thread", "getState(*",
                                     .code = TAKT_SCHEDULED_STATE};

static const takt_hook exit_hooks[] = {
    {TAKT_HOOK_ENTRY, "java/lang/Shutdown", "exit(I)V",
     .code = "iload_0 | invokestatic java/lang/TaktSerial.exiting(I)V"},
    {TAKT_HOOK_ENTRY, "java/lang/Shutdown", "shutdown()V",
     .code = "iconst_m1 | invokestatic java/lang/TaktSerial.exiting(I)V"},
    {TAKT_HOOK_ENTRY, "java/lang/Shutdown", "halt(I)V",
     .code = "invokestatic java/lang/TaktSerial.halting()V"},
    {TAKT_HOOK_RETURN, "java/lang/Shutdown", "shutdown()V",
     .code = "invokestatic java/lang/TaktSerial.halting()V"},
};

/* A replay reaches these through other frames than a real signal does. */
static const char *const roots[] = {"java/lang/Shutdown.exit", "java/lang/Shutdown.shutdown"};

static bool is_among(jthread thread, const char *const *globs, size_t count) {
    takt_buffer name = {0};
    takt_thread_append_name(&name, thread);
    bool matches = takt_glob_matches_any(globs, count, takt_buffer_text(&name));
    takt_buffer_free(&name);
    return matches;
}

bool takt_is_program_thread(const takt_thread *thread) {
    return !is_among(thread->object, service_threads, TAKT_COUNT(service_threads));
}

bool takt_is_joined_service_thread(jthread thread) {
    return is_among(thread, joined_threads, TAKT_COUNT(joined_threads));
}

int takt_signal_of_status(int status) {
    return status > SIGNAL_STATUS && status <= SIGNAL_STATUS + LAST_SIGNAL ? status - SIGNAL_STATUS
                                                                           : 0;
}

void takt_await_halt(void) {
    for (;;)
        pause();
}

static void JNICALL start(JNIEnv *jni, jobject started) {
    takt_the_control->start_thread(takt_thread_current(), jni, started, real_start);
}

static jint JNICALL state_of(JNIEnv *jni, jclass bridge, jthread target) {
    (void)bridge;
    return takt_the_control->state_of(takt_thread_current(), jni, target);
}

static jboolean JNICALL exiting(JNIEnv *jni, jclass bridge, jint status) {
    (void)jni, (void)bridge;
    return takt_the_control->exit(takt_thread_current(), status);
}

static void JNICALL halting(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_the_control->halt(takt_thread_current());
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktSerial, scheduledState, state_of),
    TAKT_NATIVE(TaktSerial, beginExit, exiting),
    TAKT_NATIVE(TaktSerial, halting, halting),
};

void takt_thread_hooks_load(takt_setup *setup) {
    takt_setup_hooks(setup, exit_hooks, TAKT_COUNT(exit_hooks));
    if (takt_control_needs(TAKT_NEEDS_SINGLE_STEPS))
        takt_setup_roots(setup, roots, TAKT_COUNT(roots));
    if (takt_control_needs(TAKT_NEEDS_OUTBOXES))
        takt_setup_hooks(setup, &state_hook, 1);
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}

void *takt_thread_hooks_bind(const takt_native_binding *binding) {
    static const takt_native_swap swap = {"java/lang/Thread", "start0", (void *)start,
                                          (void **)&real_start};
    return takt_native_swap_find(&swap, 1, binding);
}
