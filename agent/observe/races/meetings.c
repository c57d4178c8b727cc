#include "agent/observe/races/meetings.h"

#include <string.h>

#include "agent/hooks/jdk/shared_state.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "agent/observe/races/ordering.h"
#include "agent/observe/races/wholes.h"
#include "base/glob.h"
#include "base/lock.h"
#include "base/numbering.h"

enum {
    /* Below the native and the bridge's method. */
    HOOKED_FRAME = 2,
};

/* In place of the key of a meeting. */
enum {
    MEETS_AT_ROOT = -1, /* of a CountedCompleter */
    RUNS_TASK = -2,
};

/* What a method is, as the one that is hooked or as its caller. */
enum {
    IS_KNOWN = 1 << 0,
    ONLY_LOOKS = 1 << 1,
    ACTS_FOR_APPLICATION = 1 << 2,
};

static bool only_looks(const char *name) {
    static const char *const lookers[] = {
        "get",
        "getNow",
        "getOrDefault",
        "contains*",
        "is*",
        "size",
        "peek*",
        "poll*",
        "take*",
        "join",
        "value*",
        "*Value",
        "result",
        "ready",
        "tryAwait*",
        "getState",
        "awaitTermination",
        "awaitQuiescence",
    };
    return strcmp(name, "completeValue") != 0 && strcmp(name, "setValue") != 0 &&
           takt_glob_matches_any(lookers, TAKT_COUNT(lookers), name);
}

static bool acts_for_application(JNIEnv *jni, jclass type) {
    /* Wrappers and views, which use no shared object but the one that they were given. */
    static const char *const go_betweens[] = {
        "java.lang.Iterable", "java.util.Abstract*", "java.util.Collection*",  "java.util.*List",
        "java.util.*Map",     "java.util.Iterator",  "java.util.Spliterator*", "java.util.stream.*",
        "scala.collection.*", "scala.jdk.*",
    };
    const char *name = takt_name_text(takt_name_of_class(jni, type));
    return takt_group_of_class(jni, type) == TAKT_GROUP_APPLICATION ||
           (!strstr(name, ".Concurrent") &&
            takt_glob_matches_any(go_betweens, TAKT_COUNT(go_betweens), name));
}

static uint8_t find_traits(JNIEnv *jni, jmethodID method) {
    jclass type;
    char *name = NULL;
    if (TAKT_JVMTI(GetMethodDeclaringClass, method, &type) ||
        TAKT_JVMTI(GetMethodName, method, &name, NULL, NULL))
        return IS_KNOWN;
    uint8_t traits = IS_KNOWN | (only_looks(name) ? ONLY_LOOKS : 0) |
                     (acts_for_application(jni, type) ? ACTS_FOR_APPLICATION : 0);
    takt_jvm_release(name);
    return traits;
}

static uint8_t traits_of(JNIEnv *jni, jmethodID method) {
    static takt_lock lock = TAKT_LOCK(WATCH);
    static takt_numbering methods;
    static takt_buffer known;
    takt_acquire(&lock);
    uint32_t number = takt_numbering_add(&methods, takt_hash_pair((uintptr_t)method, 0));
    uint8_t *kept = number ? takt_array_at(&known, number, 1) : NULL;
    if (kept && !*kept)
        *kept = find_traits(jni, method);
    uint8_t traits = kept ? *kept : 0;
    takt_release(&lock);
    return traits;
}

static void JNICALL begin_monitor(JNIEnv *jni, jclass bridge, jobject monitor) {
    (void)bridge;
    if (takt_thread_current())
        takt_ordering_begin_stay(jni, (takt_meeting){monitor, TAKT_MEETING_OF_OBJECT, true, true},
                                 false);
}

static void JNICALL end_monitor(JNIEnv *jni, jclass bridge) {
    (void)bridge;
    if (takt_thread_current() && takt_ordering_depth())
        takt_ordering_end_stays(jni, takt_ordering_depth() - 1);
}

static jint JNICALL depth(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    return takt_thread_current() ? (jint)takt_ordering_depth() : -1;
}

static void JNICALL end_stays(JNIEnv *jni, jclass bridge, jint outer) {
    (void)bridge;
    takt_ordering_end_stays(jni, (size_t)outer);
}

/* Whether the hooked method's caller counts. `*hooked` is then that method. */
static bool counts(JNIEnv *jni, bool for_anyone, jmethodID *hooked) {
    const takt_thread *thread = takt_thread_current();
    jvmtiFrameInfo frames[2];
    jint count = 0;
    if (!thread || thread->aside ||
        TAKT_JVMTI(GetStackTrace, NULL, HOOKED_FRAME, 2, frames, &count) || count < 1)
        return false;
    *hooked = frames[0].method;
    return for_anyone || (count == 2 && traits_of(jni, frames[1].method) & ACTS_FOR_APPLICATION);
}

static void JNICALL use_thread_local(JNIEnv *jni, jclass bridge) {
    (void)bridge;
    jmethodID hooked;
    takt_racer racer;
    if (!counts(jni, false, &hooked) || !takt_ordering_enter(&racer))
        return;
    takt_ordering_thread_local(&racer);
    takt_ordering_leave(&racer);
}

static void JNICALL use_updater(JNIEnv *jni, jclass bridge, jobject holder) {
    (void)bridge;
    jmethodID hooked;
    takt_racer racer;
    if (!holder || !counts(jni, false, &hooked))
        return;
    bool is_write = !(traits_of(jni, hooked) & ONLY_LOOKS);
    if (!takt_ordering_enter(&racer))
        return;
    takt_ordering_handle(&racer, holder, is_write);
    takt_ordering_leave(&racer);
}

static void JNICALL look_at(JNIEnv *jni, jclass bridge, jobject object) {
    (void)bridge;
    size_t outer = takt_ordering_depth();
    if (!object || !takt_thread_current())
        return;
    takt_ordering_begin_stay(jni, (takt_meeting){object, TAKT_MEETING_OF_OBJECT, true, false},
                             false);
    takt_ordering_end_stays(jni, outer);
}

static int32_t number_read_of_result(const takt_site *site) {
    return !site->is_write && takt_bytes_are(site->name, "result") ? 0 : -1;
}

/* Returns the depth before the stay, or -1 if there is none. */
static jint JNICALL begin_method(JNIEnv *jni, jclass bridge, jobject object, jint key,
                                 jboolean for_anyone) {
    (void)bridge;
    jmethodID hooked;
    if (!counts(jni, for_anyone, &hooked))
        return -1;
    jint outer = (jint)takt_ordering_depth();
    if (key == RUNS_TASK) {
        takt_ordering_begin_task(jni, object);
        return outer;
    }
    takt_meeting at = {object, (uint64_t)key, true, !(traits_of(jni, hooked) & ONLY_LOOKS)};
    if (key == MEETS_AT_ROOT)
        at = (takt_meeting){takt_root_completer(jni, object), TAKT_MEETING_OF_OBJECT, true, true};
    else if (key == TAKT_MEETING_OF_FORKS)
        at = (takt_meeting){object, TAKT_MEETING_OF_FORKS, !object, object != NULL};
    else if (object)
        at.object = takt_whole_of(jni, object);
    takt_ordering_begin_stay(jni, at, true);
    return outer;
}

_Static_assert(TAKT_MEETING_OF_OBJECT == 0 && TAKT_MEETING_OF_INTERRUPTS == 3 &&
                   TAKT_MEETING_OF_FORKS == 4 && TAKT_MEETING_OF_ENDED_TASKS == 5,
               "the snippets below have these keys");
#define AT_ITSELF "aload_0 | iconst_0"
#define AT_FORK_OF(local) "aload_" #local " | iconst_4"
#define AT_ITS_ROOT "aload_0 | iconst_m1"
#define AS_A_TASK "aload_0 | bipush -2"
#define AT_ITS_INTERRUPTS "aload_0 | iconst_3"
#define AT_OWN_INTERRUPTS                                                                          \
    "invokestatic java/lang/Thread.currentThread()Ljava/lang/Thread; | iconst_3"
#define AT_FORKS "aconst_null | iconst_4"
#define AT_ENDED_TASKS "aconst_null | iconst_5"

#define CONCURRENT "java/util/concurrent/"
#define FORK_JOIN CONCURRENT "ForkJoin"
#define SUBSCRIPTION CONCURRENT "SubmissionPublisher$BufferedSubscription"
#define FLOCK "jdk/internal/misc/ThreadFlock"
#define TAKT "invokestatic java/lang/Takt."
#define STAYS(class_glob, member_glob, which, place, for_anyone)                                   \
    {                                                                                              \
        TAKT_HOOK_AROUND, class_glob, member_glob,                                                 \
            .code = place " | iconst_" #for_anyone " | " TAKT "using(Ljava/lang/Object;IZ)J",      \
            .exit_code = TAKT "leaving(J)V", .methods = TAKT_METHODS_##which                       \
    }
#define ORDERS(which, for_anyone) STAYS(NULL, NULL, which, AT_ITSELF, for_anyone)
#define MEETS(class_glob, member_glob, place) STAYS(class_glob, member_glob, ALL, place, 1)
#define MOMENT(place)                                                                              \
    place " | iconst_1 | " TAKT "using(Ljava/lang/Object;IZ)J | " TAKT "leaving(J)V"
/* The replay of a parallel trace leaves out the calls into a pool, and the rows inside them. */
#define OUTSIDE_POOL .depth = TAKT_DEPTH_OUTSIDE_EFFECT
#define MEETS_AT(kind, class_glob, member_glob, place)                                             \
    { TAKT_HOOK_##kind, class_glob, member_glob, .code = MOMENT(place), OUTSIDE_POOL }
#define MEETS_ON_EXIT(class_name, member_glob, which, place)                                       \
    {                                                                                              \
        TAKT_HOOK_AROUND, FORK_JOIN class_name, member_glob,                                       \
            .code = "lconst_0", .exit_code = "pop2 | " MOMENT(place),                              \
            .methods = TAKT_METHODS_##which, OUTSIDE_POOL                                          \
    }
#define COMPLETER(member_glob) MEETS(CONCURRENT "CountedCompleter", member_glob, AT_ITS_ROOT)
/* The first row is for an exception that leaves a synchronized method. */
#define LOCKS(class_glob, group_bits)                                                              \
    {TAKT_HOOK_AROUND,       class_glob,                                                           \
     .code = TAKT "mark()J", .exit_code = TAKT "leaving(J)V",                                      \
     .groups = (group_bits), .methods = TAKT_METHODS_SYNCHRONIZED},                                \
        {TAKT_HOOK_AFTER_LOCK, class_glob, .code = TAKT "locked(Ljava/lang/Object;)V",             \
         .groups = (group_bits)},                                                                  \
    {                                                                                              \
        TAKT_HOOK_AFTER_UNLOCK, class_glob, .code = TAKT "unlocked()V", .groups = (group_bits)     \
    }

/* What the libraries lock for themselves, such as a logger or a dispatcher, orders nothing that the
 * program may rely on. But futures, and the queues of executors, hand its work over. */
static const takt_shared_rule rules[] = {
    {TAKT_SHARED_MONITOR, {LOCKS(NULL, 0)}},
    {TAKT_SHARED_ATOMIC | TAKT_SHARED_COLLECTION | TAKT_SHARED_SYNCHRONIZER |
         TAKT_SHARED_COMMON_MONITOR,
     {ORDERS(PUBLIC_INSTANCE, 0)}},
    {TAKT_SHARED_HANDOVER, {ORDERS(PUBLIC_INSTANCE, 1)}},
    {TAKT_SHARED_COMPLETES, {ORDERS(PLAIN, 1)}},
};

/* The JDK promises these orders too, though no state of the table carries them. */
static const takt_hook hooks[] = {
    LOCKS("*", TAKT_GROUP_APPLICATION),
    STAYS(CONCURRENT "locks/AbstractQueued*Synchronizer", "*etState(*", PLAIN, AT_ITSELF, 0),
    STAYS(CONCURRENT "locks/StampedLock$*View", NULL, PUBLIC_INSTANCE, AT_ITSELF, 0),
    STAYS(CONCURRENT "*Blocking*$*Itr", NULL, PUBLIC_INSTANCE, AT_ITSELF, 0),

    {TAKT_HOOK_ENTRY, "java/lang/ThreadLocal", "?et(*", .code = TAKT "usingThreadLocal()V",
     .methods = TAKT_METHODS_PUBLIC_INSTANCE},
    {TAKT_HOOK_ENTRY, CONCURRENT "atomic/*FieldUpdater*", "*(Ljava/lang/Object;*",
     .code = "aload_1 | " TAKT "usingUpdater(Ljava/lang/Object;)V",
     .methods = TAKT_METHODS_PUBLIC_INSTANCE},
    /* A stage that depends on several futures reads their results itself. */
    {TAKT_HOOK_SEE_ACCESS, CONCURRENT "CompletableFuture*", .number_site = number_read_of_result,
     .code = "pop2 | " TAKT "lookingAt(Ljava/lang/Object;)V"},
    STAYS(SUBSCRIPTION, "offer(*", INSTANCE, AT_ITSELF, 1),
    STAYS(SUBSCRIPTION, "on*", INSTANCE, AT_ITSELF, 1),
    STAYS(SUBSCRIPTION, "consume*", INSTANCE, AT_ITSELF, 1),
    LOCKS("java/util/stream/*", 0),
    LOCKS("java/io/Piped*", 0),
    MEETS("java/lang/Thread", "isAlive()Z", AT_ITSELF),
    MEETS("java/lang/*Thread", "interrupt()V", AT_ITS_INTERRUPTS),
    MEETS("java/lang/*Thread", "isInterrupted()Z", AT_ITS_INTERRUPTS),
    STAYS("java/lang/Thread", "interrupted()Z", ALL, AT_OWN_INTERRUPTS, 0),
    MEETS("java/lang/InterruptedException", "<init>(*", AT_OWN_INTERRUPTS),

    MEETS(CONCURRENT "ThreadPoolExecutor", "processWorkerExit(*", AT_ITSELF),
    MEETS(CONCURRENT "ThreadPoolExecutor", "awaitTermination(*", AT_ITSELF),
    MEETS(CONCURRENT "ThreadPoolExecutor", "isTerminated(*", AT_ITSELF),
    MEETS(CONCURRENT "ThreadPerTaskExecutor", "taskComplete(*", AT_ITSELF),
    MEETS(CONCURRENT "ThreadPerTaskExecutor", "awaitTermination(*", AT_ITSELF),
    MEETS(CONCURRENT "ThreadPerTaskExecutor", "isTerminated(*", AT_ITSELF),
    MEETS(CONCURRENT "ThreadPerTaskExecutor$AnyResultHolder", "complete*", AT_ITSELF),
    MEETS(CONCURRENT "ThreadPerTaskExecutor$AnyResultHolder", "result(*", AT_ITSELF),
    /* The threads of a StructuredTaskScope, and one that cancels it. */
    MEETS(FLOCK, "onExit(*", AT_ITSELF),
    MEETS(FLOCK, "wakeup(*", AT_ITSELF),
    MEETS(FLOCK, "awaitAll(*", AT_ITSELF),
    MEETS(FLOCK, "close(*", AT_ITSELF),

    /* Whoever joins a fork-join task may run others meanwhile, and learns only as it is done. */
    MEETS_AT(ENTRY, FORK_JOIN "Task", "fork()*", AT_FORK_OF(0)),
    MEETS_AT(ENTRY, FORK_JOIN "Pool", "poolSubmit(Z*", AT_FORK_OF(2)),
    MEETS_AT(ENTRY, FORK_JOIN "Pool", "executeEnabledScheduledTask(*", AT_FORK_OF(1)),
    MEETS_AT(ENTRY, FORK_JOIN "Pool", "external*(L" FORK_JOIN "Task;*", AT_FORK_OF(1)),
    MEETS_AT(ENTRY, CONCURRENT "DelayScheduler", "pend(*", AT_FORK_OF(1)),
    MEETS(FORK_JOIN "Task", "doExec(*", AS_A_TASK),
    MEETS_ON_EXIT("Task", "doJoin(*", PLAIN, AT_ITSELF),
    MEETS_ON_EXIT("Task", "awaitDone(*", PLAIN, AT_ITSELF),
    MEETS_ON_EXIT("Task", NULL, PUBLIC_INSTANCE, AT_ITSELF),
    /* Any of a tree of completers may turn out to be the last, and complete those above it. */
    COMPLETER("tryComplete(*"),
    COMPLETER("propagateCompletion(*"),
    COMPLETER("complete(*"),
    COMPLETER("firstComplete(*"),
    COMPLETER("quietlyCompleteRoot(*"),
    COMPLETER("getPendingCount(*"),
    COMPLETER("compareAndSetPendingCount(*"),
    COMPLETER("decrementPendingCountUnlessZero(*"),
    MEETS_ON_EXIT("Task", "helpQuiesce(*", PLAIN, AT_FORKS),
    MEETS_ON_EXIT("Pool", "is*ed()Z", PLAIN, AT_FORKS),
    MEETS_ON_EXIT("Pool", "isQuiescent()Z", PLAIN, AT_FORKS),
    MEETS_ON_EXIT("Pool", "invoke*", PLAIN, AT_FORKS),
    MEETS_ON_EXIT("Pool", "await*(JL*/TimeUnit;)Z", PLAIN, AT_FORKS),
    MEETS_ON_EXIT("Pool", "await*(JL*/TimeUnit;)Z", PLAIN, AT_ENDED_TASKS),
    MEETS_ON_EXIT("Pool", "close()V", PLAIN, AT_FORKS),
    MEETS_ON_EXIT("Pool", "close()V", PLAIN, AT_ENDED_TASKS),
    /* In the replay of a parallel trace, a pool may have had its tasks run by takt's workers. */
    {TAKT_HOOK_AFTER_CALL, "*", .call = CONCURRENT "*.awaitTermination(*",
     .code = MOMENT(AT_ENDED_TASKS), .groups = TAKT_GROUP_APPLICATION},
};

static const takt_native natives[] = {
    TAKT_NATIVE(TaktRaces, beginMonitor, begin_monitor),
    TAKT_NATIVE(TaktRaces, endMonitor, end_monitor),
    TAKT_NATIVE(TaktRaces, beginMethod, begin_method),
    TAKT_NATIVE(TaktRaces, useThreadLocal, use_thread_local),
    TAKT_NATIVE(TaktRaces, useUpdater, use_updater),
    TAKT_NATIVE(TaktRaces, lookAt, look_at),
    TAKT_NATIVE(TaktRaces, depth, depth),
    TAKT_NATIVE(TaktRaces, endStays, end_stays),
};

void takt_meetings_load(takt_setup *setup) {
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_shared_state_hooks(setup, TAKT_FOR_RACES, rules, TAKT_COUNT(rules));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
