#include "agent/hooks/jdk/sharing.h"

#include "agent/jvm/java.h"

#define CONCURRENT "java/util/concurrent/"
#define PROMISE "scala/concurrent/impl/Promise$DefaultPromise"
#define CALL_EXPOSED "invokestatic java/lang/TaktSerial.exposedAlready()V"

#define AT_ENTRY(class_glob, member_glob, snippet)                                                 \
    {                                                                                              \
        .kind = TAKT_HOOK_ENTRY, .class_name = (class_glob), .member = (member_glob),              \
        .code = (snippet)                                                                          \
    }
#define EXPOSES(class_glob, member_glob) AT_ENTRY(class_glob, member_glob, TAKT_CALL_EXPOSE)
#define POLLS(class_glob, member_glob) AT_ENTRY(class_glob, member_glob, TAKT_CALL_POLL)
#define IN_APPLICATION(hook_kind, call_glob, snippet)                                              \
    {                                                                                              \
        .kind = (hook_kind), .class_name = "*", .call = (call_glob), .code = (snippet),            \
        .groups = TAKT_GROUP_APPLICATION                                                           \
    }
#define EXPOSES_CALLER(call_glob) IN_APPLICATION(TAKT_HOOK_BEFORE_CALL, call_glob, TAKT_CALL_EXPOSE)

static const takt_hook hooks[] = {
    /* A turn pauses before it takes a lock rather than while it holds one. */
    IN_APPLICATION(TAKT_HOOK_BEFORE_LOCK, NULL, TAKT_CALL_EXPOSE),
    IN_APPLICATION(TAKT_HOOK_AFTER_UNLOCK, NULL, CALL_EXPOSED " | " TAKT_CALL_POLL),
    EXPOSES(CONCURRENT "locks/ReentrantLock", "lock*"),
    EXPOSES(CONCURRENT "locks/ReentrantReadWriteLock$WriteLock", "lock*"),
    EXPOSES(CONCURRENT "locks/StampedLock", "unlockWrite(*"),
    AT_ENTRY(CONCURRENT "locks/AbstractQueued*Synchronizer", "release(*", CALL_EXPOSED),
    IN_APPLICATION(TAKT_HOOK_AFTER_CALL, CONCURRENT "locks/*.unlock()V", TAKT_CALL_POLL),
    EXPOSES(CONCURRENT "locks/AbstractQueued*Synchronizer", "releaseShared(*"),

    IN_APPLICATION(TAKT_HOOK_BEFORE_CALL, CONCURRENT "atomic/*",
                   TAKT_CALL_EXPOSE " | " TAKT_CALL_POLL),
    IN_APPLICATION(TAKT_HOOK_BEFORE_CALL, "scala/collection/concurrent/*",
                   TAKT_CALL_EXPOSE " | " TAKT_CALL_POLL),
    IN_APPLICATION(TAKT_HOOK_BEFORE_CALL, CONCURRENT "*.is*()Z", TAKT_CALL_POLL),
    IN_APPLICATION(TAKT_HOOK_BEFORE_CALL, CONCURRENT "*.size()I", TAKT_CALL_POLL),
    IN_APPLICATION(TAKT_HOOK_BEFORE_CALL, CONCURRENT "*.get*", TAKT_CALL_POLL),
    IN_APPLICATION(TAKT_HOOK_BEFORE_CALL, CONCURRENT "*.contains*", TAKT_CALL_POLL),
    IN_APPLICATION(TAKT_HOOK_BEFORE_CALL, CONCURRENT "*.try*", TAKT_CALL_POLL),

    EXPOSES(CONCURRENT "Concurrent*Map", "put(*"),
    EXPOSES(CONCURRENT "Concurrent*Map", "remove(*"),
    EXPOSES(CONCURRENT "Concurrent*Map", "merge(*"),
    EXPOSES(CONCURRENT "Concurrent*Map", "compute(*"),
    /* The JDK fills its caches with these, at times that differ from run to run. */
    EXPOSES_CALLER(CONCURRENT "Concurrent*Map.putIfAbsent(*"),
    EXPOSES_CALLER(CONCURRENT "Concurrent*Map.computeIf*"),
    EXPOSES_CALLER(CONCURRENT "Concurrent*Map.replace*"),
    EXPOSES(CONCURRENT "ConcurrentHashMap$KeySetView", "add(*"),
    EXPOSES(CONCURRENT "CopyOnWriteArrayList", "add(*"),
    EXPOSES(CONCURRENT "ConcurrentLinked*e", "offer*"),
    EXPOSES(CONCURRENT "ConcurrentLinkedDeque", "add*"),
    EXPOSES(CONCURRENT "LinkedTransferQueue", "xfer(*"),
    EXPOSES(CONCURRENT "Phaser", "arrive*"),
    POLLS(CONCURRENT "ConcurrentLinked*e", "poll*"),
    POLLS(CONCURRENT "ConcurrentLinked*e", "isEmpty(*"),
    POLLS(CONCURRENT "LinkedBlockingQueue", "poll()*"),
    POLLS(CONCURRENT "LinkedBlockingQueue", "size(*"),

    EXPOSES(PROMISE, "tryComplete0(*"),
    EXPOSES(PROMISE, "tryCompleteAndGetListeners(*"),
    POLLS(PROMISE, "isCompleted(*"),
    POLLS(PROMISE, "value(*"),
    EXPOSES(CONCURRENT "CompletableFuture", "complete*)Z"),
    EXPOSES(CONCURRENT "CompletableFuture", "internalComplete(*"),
    EXPOSES(CONCURRENT "FutureTask", "set*"),
    EXPOSES(CONCURRENT "ForkJoinTask", "setDone(*"),
    EXPOSES(CONCURRENT "ForkJoinTask", "fork(*"),

    /* Whoever completes a future runs its callbacks, and knows nothing of this turn's outbox.
     * Those that an ask or a wait adds for itself tell nobody anything. */
    EXPOSES_CALLER("scala/concurrent/Future.*/ExecutionContext;)*"),
    EXPOSES_CALLER("scala/concurrent/Promise.*ompleteWith(*"),
    EXPOSES_CALLER(CONCURRENT "Complet*.*Ljava/util/function/*"),
    EXPOSES_CALLER(CONCURRENT "Complet*.*Ljava/lang/Runnable;*"),

    POLLS("java/lang/Thread", "isAlive(*"),
    IN_APPLICATION(TAKT_HOOK_BEFORE_CALL, "java/lang/Thread.onSpinWait()V", TAKT_CALL_POLL),
    TAKT_JDK_FIELD("java/lang/Thread", "taktPolls:I"),
};

static void JNICALL expose(JNIEnv *jni, jclass bridge, jboolean may_pause) {
    (void)jni, (void)bridge;
    takt_the_control->publish(takt_thread_current(), may_pause);
}

static void JNICALL offer_baton(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_the_control->poll(takt_thread_current());
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktSerial, expose, expose),
    TAKT_NATIVE(TaktSerial, offerBaton, offer_baton),
};

void takt_sharing_load(takt_setup *setup) {
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
