#include "agent/hooks/jdk/pools.h"

#include "agent/hooks/jdk/sharing.h"

#define POOL "java/util/concurrent/ForkJoinPool"
#define WORKER "invokestatic java/lang/TaktWorker."
#define CLOSES(member_glob)                                                                        \
    {                                                                                              \
        .kind = TAKT_HOOK_ENTRY, .class_name = POOL, .member = (member_glob),                      \
        .code = "aload_0 | " WORKER "shuttingDown(L" POOL ";)V"                                    \
    }
#define MAKES_ROOM(class_glob, member_glob)                                                        \
    {                                                                                              \
        .kind = TAKT_HOOK_AROUND, .class_name = (class_glob), .member = (member_glob),             \
        .code = "iconst_1 | " WORKER "compensate(I)J",                                             \
        .exit_code = "l2i | ineg | " WORKER "compensate(I)J | pop2"                                \
    }

/* The actor libraries' own pools are in hooks/akka/rows.inc. */
static const takt_hook hooks[] = {
    {.kind = TAKT_HOOK_GUARD,
     .class_name = POOL,
     .member = "execute(Ljava/lang/Runnable;)V",
     .code = "aload_0 | aload_1 | " WORKER "takesShared(L" POOL ";Ljava/lang/Runnable;)Z"},
    {.kind = TAKT_HOOK_ENTRY,
     .class_name = POOL,
     .member = "awaitQuiescence(*",
     .code = "aload_0 | aload_3 | lload_1 | " WORKER "awaitQuiet(L" POOL
             ";Ljava/util/concurrent/TimeUnit;J)V"},
    /* A thread that waits for a task spins in these until the pool's others have settled. */
    {.kind = TAKT_HOOK_ENTRY,
     .class_name = POOL,
     .member = "tryCompensate(*",
     .code = TAKT_CALL_POLL,
     .since = TAKT_FEATURE_VIRTUAL_THREADS},
    {.kind = TAKT_HOOK_PLAIN_READ,
     .class_name = POOL,
     .member = "helpStealer(*",
     .code = TAKT_CALL_POLL,
     .exit_code = "nop",
     .since = TAKT_FEATURE_VIRTUAL_THREADS},
    CLOSES("shutdown()V"),
    CLOSES("shutdownNow(*"),
    MAKES_ROOM(POOL, "managedBlock(*"),
    MAKES_ROOM("scala/concurrent/BlockContext$DefaultBlockContext$", "blockOn(*"),
};

static takt_id submit(JNIEnv *jni, takt_submission submission) {
    return takt_the_control->submit(takt_thread_current(), jni, &submission);
}

static jlong JNICALL submit_task(JNIEnv *jni, jclass bridge, jobject pool, jobject work) {
    (void)bridge;
    return (jlong)submit(jni, (takt_submission){TAKT_STEP_TASK, work, .executor = pool});
}

static jboolean JNICALL submit_mailbox(JNIEnv *jni, jclass bridge, jobject pool, jobject mailbox,
                                       jlong actor) {
    (void)bridge;
    return submit(jni, (takt_submission){TAKT_STEP_MESSAGE, mailbox, pool,
                                         .actor = takt_from_handle(actor)}) != 0;
}

static jlong JNICALL set_timer(JNIEnv *jni, jclass bridge, jobject wheel, jobject timer,
                               jlong delay_ns, jlong tick_ns) {
    (void)bridge;
    return (jlong)submit(jni,
                         (takt_submission){TAKT_STEP_TIMER, timer, wheel, NULL, delay_ns, tick_ns});
}

static void JNICALL cancel_timer(JNIEnv *jni, jclass bridge, jlong id) {
    (void)bridge;
    if (id)
        takt_the_control->cancel_timer(takt_thread_current(), jni, (takt_id)id);
}

static jlong JNICALL begin_task(JNIEnv *jni, jclass bridge, jobject work, jlong id,
                                jboolean is_timer, jlong sender, jlong ordinal) {
    (void)bridge;
    return takt_to_handle(takt_the_control->begin_task(
        takt_thread_current(), jni, work, (takt_id)id, is_timer ? TAKT_STEP_TIMER : TAKT_STEP_TASK,
        (takt_cause){(takt_id)sender, (uint64_t)ordinal}));
}

static void JNICALL end_task(JNIEnv *jni, jclass bridge, jlong task) {
    (void)jni, (void)bridge;
    takt_the_control->end_task(takt_thread_current(), takt_from_handle(task));
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktTask, submitTask, submit_task),
    TAKT_NATIVE(TaktTask, submitMailbox, submit_mailbox),
    TAKT_NATIVE(TaktTask, submitTimer, set_timer),
    TAKT_NATIVE(TaktTask, cancelTimer, cancel_timer),
    TAKT_NATIVE(TaktTask, beginStamped, begin_task),
    TAKT_NATIVE(TaktTask, end, end_task),
};

void takt_pools_load(takt_setup *setup) {
    if (takt_control_needs(TAKT_NEEDS_OUTBOXES))
        takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
