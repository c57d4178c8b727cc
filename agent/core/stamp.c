#include "agent/core/stamp.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "agent/jvm/java.h"

typedef struct stamp_fields {
    jweak type;               /* a build tool may load the library anew for each test run */
    jfieldID sender, ordinal; /* NULL if the class has none */
    struct stamp_fields *next;
} stamp_fields;

/* A dozen classes for each copy of an actor library. */
static _Atomic(stamp_fields *) known;
/* Nearly all that is stamped is of one class, Envelope. */
static _Thread_local const stamp_fields *recent;

static const stamp_fields *learn(JNIEnv *jni, jobject envelope) {
    stamp_fields *fields = calloc(1, sizeof *fields);
    if (!fields)
        return NULL;
    jclass type = (*jni)->GetObjectClass(jni, envelope);
    fields->type = (*jni)->NewWeakGlobalRef(jni, type);
    fields->sender = (*jni)->GetFieldID(jni, type, "taktSender", "J");
    fields->ordinal = fields->sender ? (*jni)->GetFieldID(jni, type, "taktOrdinal", "J") : NULL;
    takt_java_threw(jni);
    (*jni)->DeleteLocalRef(jni, type);
    fields->next = known;
    while (!atomic_compare_exchange_weak(&known, &fields->next, fields))
        continue;
    return fields;
}

static bool fits(JNIEnv *jni, const stamp_fields *fields, jobject envelope) {
    jclass type = (*jni)->NewLocalRef(jni, fields->type);
    bool is_instance = type && (*jni)->IsInstanceOf(jni, envelope, type);
    (*jni)->DeleteLocalRef(jni, type);
    return is_instance;
}

static const stamp_fields *fields_of(JNIEnv *jni, jobject envelope) {
    const stamp_fields *fields = recent;
    if (!fields || !fits(jni, fields, envelope)) {
        for (fields = known; fields && !fits(jni, fields, envelope);)
            fields = fields->next;
        recent = fields = fields ? fields : learn(jni, envelope);
    }
    return fields && fields->ordinal ? fields : NULL;
}

void takt_stamp_write(JNIEnv *jni, jobject envelope, takt_cause cause) {
    const stamp_fields *fields = fields_of(jni, envelope);
    if (!fields)
        return;
    (*jni)->SetLongField(jni, envelope, fields->sender, (jlong)cause.sender);
    (*jni)->SetLongField(jni, envelope, fields->ordinal, (jlong)cause.ordinal);
}

takt_cause takt_stamp_read(JNIEnv *jni, jobject envelope) {
    const stamp_fields *fields = fields_of(jni, envelope);
    if (!fields)
        return (takt_cause){0};
    return (takt_cause){.sender = (takt_id)(*jni)->GetLongField(jni, envelope, fields->sender),
                        .ordinal = (uint64_t)(*jni)->GetLongField(jni, envelope, fields->ordinal)};
}
