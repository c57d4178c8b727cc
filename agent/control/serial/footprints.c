#include "agent/control/serial/footprints.h"

#include "agent/jvm/bridge.h"
#include "agent/jvm/jvm.h"

#define TOUCH "invokestatic java/lang/TaktFootprints.touch()V"
#define CALLS(call_glob)                                                                           \
    {                                                                                              \
        .kind = TAKT_HOOK_BEFORE_CALL, .class_name = "*", .call = (call_glob), .code = TOUCH,      \
        .groups = TAKT_GROUP_APPLICATION                                                           \
    }

static const takt_hook hooks[] = {
    {TAKT_HOOK_ENTRY, "*", .code = "invokestatic java/lang/TaktFootprints.run()V",
     .groups = TAKT_GROUP_APPLICATION},
    {TAKT_HOOK_AFTER_LOCK, "*", .code = "pop | " TOUCH, .groups = TAKT_GROUP_APPLICATION},
    {TAKT_HOOK_ENTRY, "java/io/PrintStream", "print*", .code = TOUCH},
    {TAKT_HOOK_ENTRY, "java/io/FileOutputStream", "write(*", .code = TOUCH},
    {TAKT_HOOK_ENTRY, "java/lang/Runtime", "exit(I)V", .code = TOUCH},
    {TAKT_HOOK_ENTRY, "java/lang/Runtime", "halt(I)V", .code = TOUCH},
    CALLS("java/util/concurrent/atomic/*"),
    CALLS("java/util/concurrent/locks/*"),
    CALLS("java/util/concurrent/*Queue.*"),
    CALLS("java/util/concurrent/*Deque.*"),
    CALLS("java/util/concurrent/*Map.*"),
    CALLS("java/util/concurrent/Co*"),
    CALLS("java/util/concurrent/Semaphore.*"),
    CALLS("java/util/Queue.*"),
    CALLS("java/lang/StringBuffer.*"),
    CALLS("scala/collection/concurrent/*"),
    CALLS("scala/concurrent/Promise.try*"),
    CALLS("scala/concurrent/Promise.isCompleted(*"),
    CALLS("scala/concurrent/Future.isCompleted(*"),
    CALLS("scala/concurrent/Future.value(*"),
    CALLS("*/EventStream.*"),
    CALLS("*/Cancellable.cancel(*"),
};

static bool is_loaded;

void takt_footprints_load(takt_setup *setup) {
    is_loaded = takt_setup_options(setup)->strategy == TAKT_STRATEGY_OPTION_EXHAUSTIVE;
    if (is_loaded)
        takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
}

static bool take(JNIEnv *jni, const char *name) {
    jclass type = takt_bridge_class("java/lang/TaktFootprints");
    jfieldID field = (*jni)->GetStaticFieldID(jni, type, name, "Z");
    bool was_set = (*jni)->GetStaticBooleanField(jni, type, field);
    (*jni)->SetStaticBooleanField(jni, type, field, JNI_FALSE);
    return was_set;
}

uint32_t takt_footprints_take(void) {
    JNIEnv *jni = is_loaded ? takt_jvm_jni() : NULL;
    if (!jni)
        return 0;
    return (take(jni, "ranProgram") ? TAKT_STEP_RAN_PROGRAM : 0) |
           (take(jni, "touchedShared") ? TAKT_STEP_TOUCHED_SHARED : 0);
}
