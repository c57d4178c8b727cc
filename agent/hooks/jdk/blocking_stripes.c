#include "agent/hooks/jdk/blocking_stripes.h"

#include "agent/hooks/jdk/sections.h"

#define CONCURRENT "java/util/concurrent/"
#define LOCKS CONCURRENT "locks/"
#define POOL CONCURRENT "ThreadPoolExecutor"
#define SCHEDULED_POOL CONCURRENT "ScheduledThreadPoolExecutor"
#define NUMBER "invokestatic java/lang/TaktStripeNumbers."

/* These push a stripe. */
#define OWN "aload_0 | getfield this.taktStripe:I"
#define OF(field, type)                                                                            \
    "aload_0 | getfield this." field ":L" type "; | getfield " type ".taktStripe:I"
#define OF_THREAD "aload_0 | " NUMBER "ofThread(Ljava/lang/Thread;)I"
#define OF_CALLER NUMBER "ofCaller()I"
#define FRESH NUMBER "forBlocking()I"
#define BEHIND(field, type)                                                                        \
    "aload_0 | getfield this." field ":L" type "; | " NUMBER "behind(Ljava/lang/Object;)I"

/* An object that has no number, having been deserialised or made as the JVM began, shares one. */
#define ENTER(stripe, is_write, function)                                                          \
    stripe " | " NUMBER "orShared(I)I | iconst_" #is_write " | " TAKT_ORDER function "(IZ)J"
#define SECTIONS(class_glob, member_glob, entry, which)                                            \
    {                                                                                              \
        TAKT_HOOK_AROUND, class_glob, member_glob,                                                 \
            .code = (entry), .exit_code = TAKT_ORDER "exit(J)V", .methods = TAKT_METHODS_##which   \
    }
#define NUMBERED(class_glob, stripe)                                                               \
    TAKT_JDK_FIELD(class_glob, "taktStripe:I"), {                                                  \
        TAKT_HOOK_RETURN, class_glob, "<init>(*",                                                  \
            .code = "aload_0 | " stripe " | putfield this.taktStripe:I"                            \
    }
#define PART(class_glob, stripe) SECTIONS(class_glob, NULL, ENTER(stripe, 1, "enter"), INSTANCE)
/* A callback that throws has ended the section, and a `finally` may yet use the parts. */
#define REENTERS(class_glob, stripe, call_glob)                                                    \
    {                                                                                              \
        TAKT_HOOK_BEFORE_CALL, class_glob, NULL, call_glob, ENTER(stripe, 1, "enter") " | pop2",   \
            .methods = TAKT_METHODS_INSTANCE                                                       \
    }
#define WHOLE(class_glob, stripe)                                                                  \
    SECTIONS(class_glob, NULL, ENTER(stripe, 1, "enterWhole"), INSTANCE),                          \
        REENTERS(class_glob, stripe, LOCKS "*.unlock()V"),                                         \
        REENTERS(class_glob, stripe, LOCKS "*.signal*"),                                           \
        REENTERS(class_glob, stripe, CONCURRENT "atomic/*.*And*")
#define NUMBERED_WHOLE(class_glob, stripe) NUMBERED(class_glob, stripe), WHOLE(class_glob, OWN)
/* Its iterators are made in one of its sections. */
#define QUEUE(name)                                                                                \
    NUMBERED_WHOLE(name, FRESH), NUMBERED_WHOLE(name "$*Itr", TAKT_ORDER "currentStripe()I"),      \
        NUMBERED_WHOLE(name "$*Spliterator", TAKT_ORDER "currentStripe()I")
#define SYNCHRONIZER(name)                                                                         \
    NUMBERED(name, FRESH), PART(name, OWN), PART(name "$ConditionObject", OF("this$0", name))
#define READ_WRITE LOCKS "ReentrantReadWriteLock"

static const takt_hook rows[] = {
    /* A semaphore and a latch have no state but their synchronizer's. */
    SYNCHRONIZER(LOCKS "AbstractQueuedSynchronizer"),
    SYNCHRONIZER(LOCKS "AbstractQueuedLongSynchronizer"),
    PART(LOCKS "ReentrantLock", OF("sync", LOCKS "ReentrantLock$Sync")),
    PART(READ_WRITE, OF("sync", READ_WRITE "$Sync")),
    PART(READ_WRITE "$*Lock", OF("sync", READ_WRITE "$Sync")),
    NUMBERED(LOCKS "StampedLock", FRESH),
    PART(LOCKS "StampedLock", OWN),
    {TAKT_HOOK_AFTER_CALL, LOCKS "*", "toString()*", "java/lang/Thread.getName()*",
     .code = TAKT_ORDER "text(Ljava/lang/String;)Ljava/lang/String;"},
    SECTIONS(LOCKS "LockSupport", "getBlocker(*", ENTER(OF_THREAD, 0, "enterWhole"), PLAIN),
    SECTIONS(LOCKS "LockSupport", "set*Blocker(*", ENTER(OF_CALLER, 1, "enterWhole"), PLAIN),
    /* A replay never really parks, so a permit is no shared state. */
    SECTIONS(LOCKS "LockSupport", NULL, ENTER(OF_CALLER, 1, "enter"), PLAIN),

    QUEUE(CONCURRENT "ArrayBlockingQueue"),
    QUEUE(CONCURRENT "LinkedBlockingQueue"),
    QUEUE(CONCURRENT "LinkedBlockingDeque"),
    QUEUE(CONCURRENT "PriorityBlockingQueue"),
    QUEUE(CONCURRENT "LinkedTransferQueue"),
    QUEUE(CONCURRENT "DelayQueue"),
    QUEUE(SCHEDULED_POOL "$DelayedWorkQueue"),
    NUMBERED_WHOLE(CONCURRENT "SynchronousQueue",
                   BEHIND("transferer", CONCURRENT "SynchronousQueue$Transferer")),

    NUMBERED_WHOLE(POOL, BEHIND("workQueue", CONCURRENT "BlockingQueue")),
    /* A task that has thrown is counted after this. */
    REENTERS(POOL, OWN, POOL ".afterExecute(*"),
    WHOLE(POOL "$Worker", OF("this$0", POOL)),
    /* A pool interrupts its workers in the order of their hashes. An identity hash would make that
     * depend on every race for a first hash that a worker's creator has been in. */
    TAKT_JDK_FIELD(POOL, "taktWorkers:I"),
    TAKT_JDK_FIELD(POOL "$Worker", "taktHash:I"),
    {TAKT_HOOK_RETURN, POOL "$Worker", "<init>(*",
     .code = "aload_0 | aload_1 | dup | getfield " POOL ".taktWorkers:I | iconst_1 | iadd | dup_x1"
             " | putfield " POOL ".taktWorkers:I | putfield this.taktHash:I"},
    {TAKT_HOOK_ADD_METHOD, POOL "$Worker", "hashCode()I",
     .code = "aload_0 | getfield this.taktHash:I | ireturn",
     .access = JVM_ACC_PUBLIC | JVM_ACC_SYNTHETIC},
    WHOLE(SCHEDULED_POOL, OWN),
    WHOLE(SCHEDULED_POOL "$ScheduledFutureTask", OF("this$0", SCHEDULED_POOL)),
    NUMBERED_WHOLE(CONCURRENT "FutureTask", NUMBER "forTask()I"),

    NUMBERED_WHOLE(CONCURRENT "CyclicBarrier", FRESH),
    NUMBERED_WHOLE(CONCURRENT "Exchanger", FRESH),
    NUMBERED_WHOLE(CONCURRENT "Phaser", OF("root", CONCURRENT "Phaser") " | " NUMBER "orFresh(I)I"),

    SECTIONS("java/lang/Thread", "interrupt()V", ENTER(OF_THREAD, 1, "enterWhole"), INSTANCE),
    SECTIONS("java/lang/Thread", "isInterrupted()Z", ENTER(OF_THREAD, 0, "enterWhole"), INSTANCE),
    SECTIONS("java/lang/Thread", "interrupted()Z", ENTER(OF_CALLER, 1, "enterWhole"), PLAIN),
    {TAKT_HOOK_ADD_METHOD, "java/lang/Thread", "taktId()J",
     .code = "aload_0 | getfield this.tid:J | lreturn",
     .access = JVM_ACC_FINAL | JVM_ACC_SYNTHETIC},
};

static jint JNICALL stripe_of_queue(JNIEnv *jni, jclass bridge, jobject queue) {
    (void)bridge;
    jfieldID field = (*jni)->GetFieldID(jni, (*jni)->GetObjectClass(jni, queue), "taktStripe", "I");
    return takt_java_threw(jni) ? 0 : (*jni)->GetIntField(jni, queue, field);
}

static const takt_native natives[] = {TAKT_NATIVE(TaktStripeNumbers, ofQueue, stripe_of_queue)};

void takt_blocking_stripes_load(takt_setup *setup) {
    if (takt_features_have(takt_setup_options(setup)->features, TAKT_FEATURE_OWN_STRIPES))
        takt_setup_hooks(setup, rows, TAKT_COUNT(rows));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
