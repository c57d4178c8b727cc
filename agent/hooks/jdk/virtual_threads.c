#include "agent/hooks/jdk/virtual_threads.h"

#include "agent/core/virtual_threads.h"
#include "agent/hooks/jdk/sections.h"
#include "agent/hooks/jdk/threads.h"
#include "agent/jvm/jvm.h"

#define BRIDGE "invokestatic java/lang/TaktVirtual."
#define POOL "java/util/concurrent/ForkJoinPool"
#define EXECUTOR "Ljava/util/concurrent/Executor;"
#define WAKES(is_interrupt)                                                                        \
    "aload_0 | iconst_" #is_interrupt " | " BRIDGE "wakes(Ljava/lang/Thread;Z)V"

enum {
    FIRST_WITH_VIRTUAL_THREADS = 21
};

static const takt_hook hooks[] = {
    {TAKT_HOOK_BEFORE_CALL, TAKT_VIRTUAL_THREAD, TAKT_VIRTUAL_START, "*." TAKT_VIRTUAL_SUBMIT,
     .code = "aload_0 | dup | getfield this.scheduler:" EXECUTOR
             " | getstatic this.DEFAULT_SCHEDULER:L" POOL "; | " BRIDGE
             "starting(Ljava/lang/Thread;" EXECUTOR EXECUTOR ")V"},
    {TAKT_HOOK_GUARD, TAKT_VIRTUAL_THREAD, TAKT_VIRTUAL_SUBMIT,
     .code = "aload_0 | " BRIDGE "isManaged(Ljava/lang/Thread;)Z"},
    {TAKT_HOOK_BEFORE_CALL, TAKT_VIRTUAL_THREAD, TAKT_VIRTUAL_RUN, TAKT_VIRTUAL_FIRST_CALL,
     .code = BRIDGE "begins()V"},

    {TAKT_HOOK_GUARD, TAKT_VIRTUAL_THREAD, "park()V", .code = BRIDGE "parks()Z"},
    {TAKT_HOOK_GUARD, TAKT_VIRTUAL_THREAD, "parkNanos(J)V",
     .code = "lload_1 | " BRIDGE "parks(J)Z"},
    {TAKT_HOOK_GUARD, TAKT_VIRTUAL_THREAD, "tryYield()V", .code = BRIDGE "yields()Z"},

    /* The JDK leaves it to the carrier to tell those who wait for the thread, or for its executor
     * or scope. They must learn of it from the thread's own last turn. */
    {TAKT_HOOK_AFTER_CALL, TAKT_VIRTUAL_THREAD, TAKT_VIRTUAL_RUN, TAKT_VIRTUAL_LAST_CALL,
     .code = BRIDGE "ending()V | aload_0 | iconst_1 | invokespecial this.afterDone(Z)V | "
                    "invokestatic jdk/internal/vm/Continuation.unpin()V"},
    {TAKT_HOOK_BEFORE_CALL, TAKT_VIRTUAL_THREAD, "afterDone(Z)V", "*.setState(I)V",
     .code =
         "aload_0 | getfield this.state:I | aload_0 | " BRIDGE "lastState(IILjava/lang/Thread;)I"},
    {TAKT_HOOK_REPLACE_CALL, TAKT_VIRTUAL_THREAD, "runContinuation()V", "*.afterDone()V",
     .code = "getstatic this.TERMINATED:I | invokespecial this.setState(I)V"},
    /* One of its assertions is that the carrier does it. */
    {TAKT_HOOK_AFTER_CALL, TAKT_VIRTUAL_THREAD, "<clinit>()V", "*.desiredAssertionStatus()Z",
     .code = "pop | iconst_0"},
};

/* Only the first run of a warm JVM makes the scheduler and its helpers, so they must take no number
 * from the program's threads and pools. */
static const takt_hook set_up[] = {
    TAKT_ASIDE(TAKT_VIRTUAL_THREAD, "<clinit>()V"),
    {TAKT_HOOK_AROUND, TAKT_VIRTUAL_THREAD, "<clinit>()V",
     .code = "invokestatic " POOL ".taktPoolIds()J",
     .exit_code = "invokestatic " POOL ".taktSetPoolIds(J)V"},
    {TAKT_HOOK_ADD_METHOD, POOL, "taktPoolIds()J",
     .code = "getstatic this.poolIds:I | i2l | lreturn",
     .access = JVM_ACC_PUBLIC | JVM_ACC_STATIC | JVM_ACC_SYNTHETIC},
    {TAKT_HOOK_ADD_METHOD, POOL, "taktSetPoolIds(J)V",
     .code = "lload_0 | l2i | putstatic this.poolIds:I | return",
     .access = JVM_ACC_PUBLIC | JVM_ACC_STATIC | JVM_ACC_SYNTHETIC},
};

static const takt_hook shown_state = {TAKT_HOOK_AFTER_CALL, TAKT_VIRTUAL_THREAD, "toString(*",
                                      TAKT_VIRTUAL_THREAD ".threadState(*",
                                      .code = TAKT_SCHEDULED_STATE};

/* In a parallel run a virtual thread has the same points as a platform thread, which may take its
 * place in the replay of an actor's turn. */
static const takt_hook ordered[] = {
    /* A dispatcher's thread is no effect of the turn that happens to need it. */
    {TAKT_HOOK_AROUND, TAKT_VIRTUAL_THREAD, TAKT_VIRTUAL_START,
     .code = TAKT_ORDER "hideIfMachinery()J", .exit_code = TAKT_ORDER "unhideIfMachinery(J)V"},
    TAKT_ASIDE(TAKT_VIRTUAL_THREAD, "unpark()V"),
    TAKT_ASIDE(TAKT_VIRTUAL_THREAD, TAKT_VIRTUAL_SUBMIT),
    TAKT_MACHINERY(TAKT_VIRTUAL_THREAD, TAKT_VIRTUAL_SUBMIT),
    {TAKT_HOOK_GUARD, TAKT_VIRTUAL_THREAD, "sleepNanos(J)V",
     .code = "lload_1 | " BRIDGE "sleeps(J)Z"},
    TAKT_ASIDE(TAKT_VIRTUAL_THREAD, "park*"),
    /* Object cannot be rewritten, but its `wait` calls the second before it throws. */
    {TAKT_HOOK_AFTER_CALL, "*", .call = "*.wait(*)V", .code = "iconst_0 | " BRIDGE "waited(Z)V"},
    {TAKT_HOOK_ENTRY, TAKT_VIRTUAL_THREAD, "getAndClearInterrupt()Z",
     .code = "iconst_1 | " BRIDGE "waited(Z)V"},
};

#define ON_ITS_INTERRUPTS                                                                          \
    "aload_0 | invokestatic java/lang/TaktStripeNumbers.ofThread(Ljava/lang/Thread;)I"
#define WHOLE(member_glob, stripe, is_write)                                                       \
    {                                                                                              \
        TAKT_HOOK_AROUND, TAKT_VIRTUAL_THREAD, member_glob,                                        \
            .code = stripe " | iconst_" #is_write " | " TAKT_ORDER "enterWhole(IZ)J",              \
            .exit_code = TAKT_ORDER "exit(J)V"                                                     \
    }

static const takt_hook accesses[] = {
    WHOLE(TAKT_VIRTUAL_START, TAKT_ON_BLOCKING, 1),
    WHOLE("afterDone(Z)V", TAKT_ON_BLOCKING, 1),
    WHOLE("joinNanos(*", TAKT_ON_BLOCKING, 1),
    WHOLE("interrupt()V", ON_ITS_INTERRUPTS, 1),
    WHOLE("isInterrupted()Z", ON_ITS_INTERRUPTS, 0),

    TAKT_JDK_FIELD(TAKT_VIRTUAL_THREAD, "taktHash:I"),
    {TAKT_HOOK_RETURN, TAKT_VIRTUAL_THREAD, "<init>(*",
     .code = "aload_0 | dup | invokevirtual java/lang/Thread.threadId()J | l2i | " BRIDGE
             "hashOf(I)I | putfield this.taktHash:I"},
    {TAKT_HOOK_RETURN, TAKT_VIRTUAL_THREAD, "hashCode()I",
     .code = "pop | aload_0 | getfield this.taktHash:I"},
    {TAKT_HOOK_RETURN, TAKT_VIRTUAL_THREAD, "toString(*",
     .code = TAKT_ORDER "text(Ljava/lang/String;)Ljava/lang/String;"},
    {TAKT_HOOK_AFTER_CALL, "*", .call = "java/lang/Thread.isVirtual()Z",
     .code = TAKT_ORDER "flag(Z)Z", .groups = TAKT_GROUP_LIBRARY | TAKT_GROUP_APPLICATION},
};

static const takt_hook wakes[] = {
    {TAKT_HOOK_ENTRY, TAKT_VIRTUAL_THREAD, "unpark()V", .code = WAKES(0)},
    {TAKT_HOOK_RETURN, TAKT_VIRTUAL_THREAD, "interrupt()V", .code = WAKES(1)},
    /* A sleep is made of parks, and gives back the permit that they may have used up. */
    {TAKT_HOOK_AFTER_CALL, TAKT_VIRTUAL_THREAD, "sleepNanos(J)V", "*.setParkPermit(Z)V",
     .code = WAKES(0)},
};

static void JNICALL start_later(JNIEnv *jni, jobject thread) {
    (void)jni, (void)thread;
}

static void JNICALL start(JNIEnv *jni, jclass bridge, jthread object, jint parallelism) {
    (void)bridge;
    takt_thread *started = takt_thread_of(jni, object);
    if (!started)
        return;
    started->parallelism = (uint32_t)parallelism;
    takt_the_control->start_thread(takt_thread_current(), jni, object, start_later);
}

_Static_assert(TAKT_WAIT_NONE == 0 && TAKT_WAIT_PARK == 1 && TAKT_WAIT_SLEEP == 2 &&
                   TAKT_PARK_OVER == 1 && TAKT_PARK_UNMOUNTS == 2,
               "TaktVirtual.java has these numbers");

static jint JNICALL begin_park(JNIEnv *jni, jclass bridge, jint kind, jlong nanos) {
    (void)bridge;
    takt_thread *thread = takt_thread_current();
    if (!thread || !thread->is_virtual)
        return TAKT_PARK_LEFT_TO_JDK;
    takt_wait wait = {(takt_wait_kind)kind, .is_timed = nanos || kind != TAKT_WAIT_PARK,
                      .amount = nanos, .unit_ns = 1};
    return (jint)takt_the_control->begin_park(thread, jni, &wait);
}

static void JNICALL end_park(JNIEnv *jni, jclass bridge, jint kind) {
    (void)jni, (void)bridge;
    takt_the_control->end_park(takt_thread_current(), (takt_wait_kind)kind);
}

static jboolean JNICALL was_interrupted(JNIEnv *jni, jclass bridge, jboolean real) {
    (void)jni, (void)bridge;
    return takt_the_control->input(takt_thread_current(), TAKT_INPUT_INTERRUPT, real) != 0;
}

static void JNICALL end_object_wait(JNIEnv *jni, jclass bridge, jboolean is_interrupted) {
    takt_thread *thread = takt_thread_current();
    if (!thread || !thread->is_in_object_wait)
        return;
    thread->is_in_object_wait = false;
    takt_the_control->unblock(thread);
    was_interrupted(jni, bridge, is_interrupted);
}

static void JNICALL wake(JNIEnv *jni, jclass bridge, jthread target, jboolean is_interrupt) {
    (void)bridge;
    takt_the_control->wake(takt_thread_current(), jni, target, is_interrupt);
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktVirtual, start, start),
    TAKT_NATIVE(TaktVirtual, beginPark, begin_park),
    TAKT_NATIVE(TaktVirtual, endPark, end_park),
    TAKT_NATIVE(TaktVirtual, wasInterrupted, was_interrupted),
    TAKT_NATIVE(TaktVirtual, endObjectWait, end_object_wait),
    TAKT_NATIVE(TaktVirtual, wakes, wake),
};

void takt_virtual_thread_hooks_load(takt_setup *setup) {
    if (takt_jvm.version < FIRST_WITH_VIRTUAL_THREADS || !takt_virtual_threads_are_followed())
        return;
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    if (takt_control_needs(TAKT_NEEDS_OUTBOXES)) {
        takt_setup_hooks(setup, set_up, TAKT_COUNT(set_up));
        takt_setup_hooks(setup, &shown_state, 1);
    }
    if (takt_control_needs(TAKT_NEEDS_WAKES))
        takt_setup_hooks(setup, wakes, TAKT_COUNT(wakes));
    if (takt_control_needs(TAKT_NEEDS_TASKS_WRAPPED))
        takt_setup_hooks(setup, ordered, TAKT_COUNT(ordered));
    if (takt_control_needs(TAKT_NEEDS_ACCESSES))
        takt_setup_hooks(setup, accesses, TAKT_COUNT(accesses));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
