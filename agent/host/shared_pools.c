#include "agent/host/shared_pools.h"

#include "agent/jvm/bridge.h"

#define CONCURRENT "java/util/concurrent/"
#define POOL CONCURRENT "ForkJoinPool"
#define DELAYER "L" CONCURRENT "ScheduledThreadPoolExecutor;"
#define POOLS "invokestatic java/lang/TaktSharedPools."

static bool is_loaded;

static const takt_hook ROWS[] = {
    TAKT_JDK_FIELD("java/lang/Thread", "taktGeneration:I"),
    {TAKT_HOOK_BEFORE_CALL, POOL, .call = "*.start(*",
     .code = "dup | aload_0 | " POOLS "starting(Ljava/lang/Thread;L" POOL ";)V"},
    {TAKT_HOOK_AFTER_CALL, POOL "*", .call = "*.park*", .code = POOLS "woken()V"},
    {TAKT_HOOK_AFTER_CALL, CONCURRENT "DelayScheduler", .call = "*.park*",
     .code = POOLS "woken()V"},
    {TAKT_HOOK_RETURN, CONCURRENT "CompletableFuture$Delayer", "<clinit>()V",
     .code = "getstatic this.delayer:" DELAYER " | " POOLS "madeDelayer(" DELAYER ")V"},
    {TAKT_HOOK_ENTRY, CONCURRENT "CompletableFuture$Delayer$DaemonThreadFactory", "newThread(*",
     .code = POOLS "startingDelayer()V"},
};

void takt_shared_pools_load(takt_setup *setup) {
    if (is_loaded || !takt_control_needs(TAKT_NEEDS_SINGLE_STEPS))
        return;
    is_loaded = true;
    takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
}

void takt_shared_pools_renew(JNIEnv *jni) {
    if (!is_loaded)
        return;
    jclass type = takt_bridge_class("java/lang/TaktSharedPools");
    (*jni)->CallStaticVoidMethod(jni, type, (*jni)->GetStaticMethodID(jni, type, "renew", "()V"));
    takt_java_threw(jni);
}
