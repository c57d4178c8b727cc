#include "agent/hooks/jdk/sharing.h"

#include "agent/hooks/jdk/shared_state.h"
#include "agent/jvm/java.h"

#define CALL_FLUSH_AT_ONCE "invokestatic java/lang/TaktSerial.flushOutboxAtOnce()V"
#define IN_APPLICATION(hook_kind, snippet)                                                         \
    { TAKT_HOOK_##hook_kind, "*", .code = (snippet), .groups = TAKT_GROUP_APPLICATION }

/* A turn pauses before it takes a lock rather than while it holds one. */
static const takt_hook hooks[] = {
    IN_APPLICATION(BEFORE_LOCK, TAKT_CALL_FLUSH),
    IN_APPLICATION(AFTER_UNLOCK, CALL_FLUSH_AT_ONCE " | " TAKT_CALL_POLL),
    /* The hook above still has the monitor of a synchronized method. */
    {TAKT_HOOK_AFTER_LOCK, "*",
     .code = "invokestatic java/lang/TaktSerial.entered(Ljava/lang/Object;)V",
     .groups = TAKT_GROUP_APPLICATION, .methods = TAKT_METHODS_SYNCHRONIZED,
     .since = TAKT_FEATURE_FAIR_MONITORS},
    TAKT_JDK_FIELD("java/lang/Thread", "taktPolls:I"),
    TAKT_JDK_FIELD("java/lang/Thread", "taktEntries:I"),
};

static const takt_shared_rule rules[] = {
    {TAKT_SHARED_ACQUIRES | TAKT_SHARED_WRITES, {{TAKT_HOOK_ENTRY, .code = TAKT_CALL_FLUSH}}},
    {TAKT_SHARED_RELEASES, {{TAKT_HOOK_ENTRY, .code = CALL_FLUSH_AT_ONCE}}},
    {TAKT_SHARED_READS, {{TAKT_HOOK_ENTRY, .code = TAKT_CALL_POLL}}},
    {TAKT_SHARED_ATOMIC, {IN_APPLICATION(BEFORE_CALL, TAKT_CALL_FLUSH " | " TAKT_CALL_POLL)}},
    {TAKT_SHARED_CALL_READS, {IN_APPLICATION(BEFORE_CALL, TAKT_CALL_POLL)}},
    {TAKT_SHARED_CALL_WRITES, {IN_APPLICATION(BEFORE_CALL, TAKT_CALL_FLUSH)}},
    {TAKT_SHARED_CALL_RELEASES, {IN_APPLICATION(AFTER_CALL, TAKT_CALL_POLL)}},
};

static void JNICALL flush_outbox(JNIEnv *jni, jclass bridge, jboolean may_pause) {
    (void)jni, (void)bridge;
    takt_the_control->flush_outbox(takt_thread_current(), may_pause);
}

static void JNICALL offer_baton(JNIEnv *jni, jclass bridge, jobject monitor) {
    (void)jni, (void)bridge;
    takt_the_control->poll(takt_thread_current(), monitor);
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktSerial, flushOutbox, flush_outbox),
    TAKT_NATIVE(TaktSerial, offerBaton, offer_baton),
};

void takt_sharing_load(takt_setup *setup) {
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_shared_state_hooks(setup, TAKT_FOR_SEED, rules, TAKT_COUNT(rules));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
