#include "agent/jvm/caller.h"

#include "agent/jvm/groups.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "base/glob.h"

enum {
    FRAMES_TO_CALLER = 32
};

static const char *const NEVER_CALLERS[] = {
    "java.lang.Takt*",
    "java.lang.reflect.Method",
    "java.lang.reflect.Constructor",
    "*.reflect.*Accessor*",
    "java.lang.invoke.LambdaForm*",
    "java.lang.invoke.*$Holder",
    "java.lang.invoke.MethodHandle",
};

takt_caller takt_caller_find(JNIEnv *jni, const char *const *go_betweens, size_t count) {
    jvmtiFrameInfo frames[FRAMES_TO_CALLER];
    jint depth = 0;
    TAKT_JVMTI(GetStackTrace, NULL, 0, FRAMES_TO_CALLER, frames, &depth);
    for (jint i = 0; i < depth; i++) {
        jclass type;
        if (TAKT_JVMTI(GetMethodDeclaringClass, frames[i].method, &type) != JVMTI_ERROR_NONE)
            continue;
        takt_caller caller = {takt_group_of_class(jni, type),
                              takt_name_text(takt_name_of_class(jni, type))};
        (*jni)->DeleteLocalRef(jni, type);
        if (!takt_glob_matches_any(NEVER_CALLERS, TAKT_COUNT(NEVER_CALLERS), caller.class_name) &&
            !takt_glob_matches_any(go_betweens, count, caller.class_name))
            return caller;
    }
    return (takt_caller){TAKT_GROUP_APPLICATION, ""};
}
