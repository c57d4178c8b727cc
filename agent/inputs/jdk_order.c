/* What the JDK leaves to chance or to the JIT, and programs can see: the order of
 * reflected members, the ids of threads, and whether an exception has a stack trace. */
#include <stdatomic.h>

#include "agent/jvm/flags.h"
#include "agent/part.h"

/* The JVM's own threads take the first ids, and how many there are depends on the cores and the
 * JIT. So the program's are numbered from a round number, and other late ones from far above. */
static const jlong FIRST_PROGRAM_THREAD = 1000;
static const jlong FIRST_OTHER_THREAD = INT64_C(1) << 40;

static _Atomic jlong program_threads;
static _Atomic jlong other_threads;

static jlong JNICALL next_thread_id(JNIEnv *jni, jclass type) {
    (void)jni, (void)type;
    const takt_thread *thread = takt_thread_current();
    if (thread && (!thread->aside || thread->makes_carriers))
        return FIRST_PROGRAM_THREAD + program_threads++;
    return FIRST_OTHER_THREAD + other_threads++;
}

static const JNINativeMethod NATIVES[] = {TAKT_NATIVE("nextThreadId", "()J", next_thread_id)};

#define SORT(call_glob)                                                                            \
    {                                                                                              \
        TAKT_HOOK_AFTER_CALL, "java/lang/Class",                                                   \
            .call = (call_glob),                                                                   \
            .code =                                                                                \
                "dup | invokestatic java/lang/TaktOrder.sort([Ljava/lang/reflect/Executable;)V"    \
    }

static const takt_hook ROWS[] = {
    SORT("java/lang/Class.getDeclaredMethods0(*"),
    SORT("java/lang/Class.getDeclaredConstructors0(*"),
    {TAKT_HOOK_RETURN, "java/lang/Thread", "nextThreadID()J",
     .code = "invokestatic java/lang/TaktOrder.threadId(J)J"},
    {TAKT_HOOK_RETURN, "java/lang/Thread$ThreadIdentifiers", "next()J",
     .code = "invokestatic java/lang/TaktOrder.threadId(J)J"},
};

static bool throws_vary;

static bool load(takt_setup *setup) {
    /* Compiled code would throw a preallocated exception, with no constructor, message or trace. */
    throws_vary = !takt_flag_set("OmitStackTraceInFastThrow", false);
    if (!takt_setup_options(setup)->natural) {
        takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
        takt_setup_natives(setup, "java/lang/TaktOrder", NATIVES, TAKT_COUNT(NATIVES));
    }
    return true;
}

static takt_error run_begin(takt_run *run, takt_thread *main_thread) {
    (void)main_thread;
    program_threads = 0;
    if (throws_vary)
        takt_run_uncontrolled(run, "jvm-flags",
                              "takt cannot reach this JVM's flags, so the JIT may replace "
                              "exceptions that are thrown often");
    return TAKT_OK;
}

const takt_part takt_jdk_order_part = {.load = load, .run_begin = run_begin};
