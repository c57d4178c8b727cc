#include "agent/control/serial/footprints.h"

#include "agent/hooks/jdk/shared_state.h"
#include "agent/jvm/bridge.h"
#include "agent/jvm/jvm.h"

#define TOUCH "invokestatic java/lang/TaktFootprints.touch()V"

static const takt_hook hooks[] = {
    {TAKT_HOOK_ENTRY, "*", .code = "invokestatic java/lang/TaktFootprints.run()V",
     .groups = TAKT_GROUP_APPLICATION},
    {TAKT_HOOK_AFTER_LOCK, "*", .code = "pop | " TOUCH, .groups = TAKT_GROUP_APPLICATION},
};

static const takt_shared_rule rules[] = {
    {TAKT_SHARED_OUTPUT, {{TAKT_HOOK_ENTRY, .code = TOUCH}}},
    {TAKT_SHARED_ATOMIC | TAKT_SHARED_COLLECTION | TAKT_SHARED_SYNCHRONIZER | TAKT_SHARED_HANDOVER |
         TAKT_SHARED_BLOCKING | TAKT_SHARED_MONITOR | TAKT_SHARED_COMMON_MONITOR |
         TAKT_SHARED_INTERFACE,
     {{TAKT_HOOK_BEFORE_CALL, "*", .code = TOUCH, .groups = TAKT_GROUP_APPLICATION}}},
};

static bool is_loaded;

void takt_footprints_load(takt_setup *setup) {
    is_loaded = takt_setup_options(setup)->strategy == TAKT_STRATEGY_OPTION_EXHAUSTIVE;
    if (!is_loaded)
        return;
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_shared_state_hooks(setup, TAKT_FOR_SEARCH, rules, TAKT_COUNT(rules));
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
