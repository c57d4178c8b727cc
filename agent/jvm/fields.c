#include "agent/jvm/fields.h"

#include <classfile_constants.h>

#include "agent/part.h"

takt_added_fields takt_fields;

/* Not private, since the bridge reads them from within the package. */
#define FIELD(owner, declaration)                                                                  \
    {                                                                                              \
        .kind = TAKT_HOOK_ADD_FIELD, .class_name = (owner), .member = (declaration),               \
        .access = JVM_ACC_TRANSIENT | JVM_ACC_SYNTHETIC                                            \
    }

static const takt_hook ROWS[] = {
    FIELD("java/lang/Thread", "taktContext:J"),
    FIELD("java/lang/Thread", "taktCountdown:J"),
    FIELD("java/lang/Thread", "taktHeld:J"),
    FIELD("java/lang/Class", "taktName:I"),
    FIELD("java/lang/Class", "taktGroup:I"),
    FIELD("java/lang/Thread", "taktLeaf:I"),
    FIELD("java/lang/Thread", "taktNode:Ljava/lang/TaktNode;"),
    FIELD("java/lang/Thread", "taktTree:Ljava/lang/TaktNode;"),
};

void takt_fields_add(takt_setup *setup) {
    takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
}

static bool find(JNIEnv *jni, const char *owner, const char *name, const char *descriptor,
                 jfieldID *out) {
    jclass type = (*jni)->FindClass(jni, owner);
    *out = type ? (*jni)->GetFieldID(jni, type, name, descriptor) : NULL;
    (*jni)->DeleteLocalRef(jni, type);
    return *out != NULL;
}

takt_error takt_fields_find(JNIEnv *jni) {
    if (find(jni, "java/lang/Thread", "taktContext", "J", &takt_fields.context) &&
        find(jni, "java/lang/Thread", "taktCountdown", "J", &takt_fields.countdown) &&
        find(jni, "java/lang/Thread", "taktHeld", "J", &takt_fields.held) &&
        find(jni, "java/lang/Thread", "taktNode", "Ljava/lang/TaktNode;", &takt_fields.node) &&
        find(jni, "java/lang/Class", "taktName", "I", &takt_fields.name) &&
        find(jni, "java/lang/Class", "taktGroup", "I", &takt_fields.group))
        return TAKT_OK;
    (*jni)->ExceptionClear(jni);
    return takt_error_new("this JVM did not let java.lang.Thread and java.lang.Class be rewritten");
}
