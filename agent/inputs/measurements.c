/* What a program reads of its own JVM: memory, load, running time, threads. A parallel run stores
 * the numbers and its replay tells them again. A seeded run has none to tell, so it names them. */
#include "agent/order/hooks.h"
#include "agent/order/order.h"
#include "agent/serial/serial.h"

#define MEASUREMENTS "invokestatic java/lang/TaktMeasurements."
#define BEAN "*/management/*MXBean."
#define PROGRAM (TAKT_GROUP_LIBRARY | TAKT_GROUP_APPLICATION)

#define AFTER(call_glob, snippet)                                                                  \
    { TAKT_HOOK_AFTER_CALL, "*", .call = (call_glob), .code = (snippet), .groups = PROGRAM }
#define UNREPEATABLE(call_glob)                                                                    \
    {                                                                                              \
        TAKT_HOOK_BEFORE_CALL, "*", .call = (call_glob), .code = MEASUREMENTS "unrepeatable()V",   \
                                    .groups = TAKT_GROUP_APPLICATION                               \
    }

static const takt_hook in_any_run[] = {
    UNREPEATABLE("java/lang/Thread.getAllStackTraces(*"),
    UNREPEATABLE(BEAN "dumpAllThreads(*"),
    UNREPEATABLE(BEAN "getAllThreadIds(*"),
    UNREPEATABLE(BEAN "getThreadInfo(*"),
};

static const takt_hook in_parallel[] = {
    AFTER("java/lang/Runtime.*Memory()J", TAKT_ORDER "input(J)J"),
    AFTER("java/lang/Process*.pid()J", TAKT_ORDER "input(J)J"),
    AFTER("java/lang/Thread*.activeCount()I", TAKT_ORDER "number(I)I"),
    AFTER("java/lang/management/MemoryUsage.get*()J", TAKT_ORDER "input(J)J"),
    AFTER(BEAN "get*)J", TAKT_ORDER "input(J)J"),
    AFTER(BEAN "get*)I", TAKT_ORDER "number(I)I"),
    AFTER(BEAN "get*)D", MEASUREMENTS "served(D)D"),
    AFTER("java/lang/management/RuntimeMXBean.getName()*",
          TAKT_ORDER "text(Ljava/lang/String;)Ljava/lang/String;"),
    UNREPEATABLE("java/lang/management/MemoryUsage.toString(*"),
};

static const takt_hook from_a_seed[] = {
    AFTER("java/lang/Thread.activeCount()I", MEASUREMENTS "threadCount(I)I"),
    AFTER(BEAN "getThreadCount()I", MEASUREMENTS "threadCount(I)I"),
    AFTER(BEAN "getPeakThreadCount()I", MEASUREMENTS "threadCount(I)I"),
    UNREPEATABLE("java/lang/Runtime.freeMemory()J"),
    UNREPEATABLE("java/lang/Runtime.totalMemory()J"),
    UNREPEATABLE(BEAN "get*ime(*"),
    UNREPEATABLE(BEAN "get*Usage(*"),
    UNREPEATABLE(BEAN "get*Load*"),
    UNREPEATABLE(BEAN "getCollectionCount()J"),
};

static void JNICALL unrepeatable(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    if (takt_order ? takt_order_thread() != NULL : takt_runner_current() != NULL)
        takt_run_uncontrolled(takt_run_current(), "measurement",
                              "the program measures the JVM's memory, load, threads or running "
                              "time");
}

/* The JVM's own count has threads that come and go outside the schedule. */
static jint JNICALL thread_count(JNIEnv *jni, jclass bridge, jint real) {
    (void)jni, (void)bridge;
    const takt_runner *caller = takt_runner_enter();
    if (!caller)
        return real;
    jint count = 0;
    for (const takt_runner *runner = caller->serial->runners; runner; runner = runner->next)
        count += runner->role != TAKT_RUNNER_CONDUCTOR && !runner->is_dismissed;
    takt_serial_leave(caller->serial);
    return count;
}

static const JNINativeMethod natives[] = {
    TAKT_NATIVE("unrepeatable", "()V", unrepeatable),
    TAKT_NATIVE("threadCount", "(I)I", thread_count),
};

static bool load(takt_setup *setup) {
    const takt_options *options = takt_setup_options(setup);
    if (options->mode == TAKT_MODE_PROFILE || takt_options_have_window(options))
        return false;
    takt_setup_hooks(setup, in_any_run, TAKT_COUNT(in_any_run));
    if (options->mode == TAKT_MODE_RECORD || options->parallel)
        takt_setup_hooks(setup, in_parallel, TAKT_COUNT(in_parallel));
    else
        takt_setup_hooks(setup, from_a_seed, TAKT_COUNT(from_a_seed));
    takt_setup_natives(setup, "java/lang/TaktMeasurements", natives, TAKT_COUNT(natives));
    return true;
}

const takt_part takt_measurements_part = {.load = load};
