#include "agent/serial/stamp.h"

#include "agent/serial/java.h"

typedef struct stamp_fields {
    jweak type;
    jfieldID sender, ordinal;
} stamp_fields;

/* A JVM nearly always has one Envelope class; system messages are rare enough to look up. */
static stamp_fields recent[2];

static const stamp_fields *fields_of(JNIEnv *jni, jobject carrier, bool is_system) {
    stamp_fields *fields = &recent[is_system];
    jclass type = (*jni)->GetObjectClass(jni, carrier);
    if (!(*jni)->IsSameObject(jni, type, fields->type)) {
        if (fields->type)
            (*jni)->DeleteWeakGlobalRef(jni, fields->type);
        fields->type = (*jni)->NewWeakGlobalRef(jni, type);
        fields->sender = (*jni)->GetFieldID(jni, type, "taktSender", "J");
        fields->ordinal = fields->sender ? (*jni)->GetFieldID(jni, type, "taktOrdinal", "J") : NULL;
        takt_java_threw(jni);
    }
    (*jni)->DeleteLocalRef(jni, type);
    return fields->ordinal ? fields : NULL;
}

void takt_stamp_write(JNIEnv *jni, jobject carrier, bool is_system, takt_cause cause) {
    const stamp_fields *fields = fields_of(jni, carrier, is_system);
    if (!fields)
        return;
    (*jni)->SetLongField(jni, carrier, fields->sender, (jlong)cause.sender);
    (*jni)->SetLongField(jni, carrier, fields->ordinal, (jlong)cause.ordinal);
}

takt_cause takt_stamp_read(JNIEnv *jni, jobject carrier, bool is_system) {
    const stamp_fields *fields = fields_of(jni, carrier, is_system);
    if (!fields)
        return (takt_cause){0};
    return (takt_cause){.sender = (takt_id)(*jni)->GetLongField(jni, carrier, fields->sender),
                        .ordinal = (uint64_t)(*jni)->GetLongField(jni, carrier, fields->ordinal)};
}
