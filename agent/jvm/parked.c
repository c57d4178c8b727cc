#include "agent/jvm/parked.h"

#include <classfile_constants.h>
#include <string.h>

#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"

/* By name, since the declaring classes differ between JDKs. A superclass's field comes first, so
 * that a subclass of the program's cannot hide it. `kinds` are first letters of descriptors. */
static jfieldID find_field(JNIEnv *jni, jclass type, const char *name, const char *kinds) {
    if (!type)
        return NULL;
    jfieldID found = find_field(jni, (*jni)->GetSuperclass(jni, type), name, kinds);
    jint count = 0;
    jfieldID *fields = NULL;
    if (!found)
        TAKT_JVMTI(GetClassFields, type, &count, &fields);
    for (jint i = 0; i < count && !found; i++) {
        char *its_name = NULL, *descriptor = NULL;
        jint modifiers = 0;
        if (!TAKT_JVMTI(GetFieldName, type, fields[i], &its_name, &descriptor, NULL) &&
            strcmp(its_name, name) == 0 && strchr(kinds, *descriptor) &&
            !TAKT_JVMTI(GetFieldModifiers, type, fields[i], &modifiers) &&
            !(modifiers & JVM_ACC_STATIC))
            found = fields[i];
        takt_jvm_release(its_name);
        takt_jvm_release(descriptor);
    }
    takt_jvm_release(fields);
    (*jni)->DeleteLocalRef(jni, type);
    return found;
}

/* NULL also if `object` is, or has no such field. */
static jobject object_in(JNIEnv *jni, jobject object, const char *name) {
    jfieldID field =
        object ? find_field(jni, (*jni)->GetObjectClass(jni, object), name, "L[") : NULL;
    return field ? (*jni)->GetObjectField(jni, object, field) : NULL;
}

/* The same, with 0. */
static jint int_in(JNIEnv *jni, jobject object, const char *name) {
    jfieldID field =
        object ? find_field(jni, (*jni)->GetObjectClass(jni, object), name, "I") : NULL;
    return field ? (*jni)->GetIntField(jni, object, field) : 0;
}

jobject takt_parked_on(JNIEnv *jni, jthread thread) {
    jobject blocker = object_in(jni, thread, "parkBlocker");
    if (!blocker)
        return NULL;
    const char *name =
        takt_name_text(takt_name_of_class(jni, (*jni)->GetObjectClass(jni, blocker)));
    return strstr(name, "Synchronizer$ConditionObject") ? object_in(jni, blocker, "this$0")
                                                        : blocker;
}

bool takt_synchronizer_is_end_of(JNIEnv *jni, jobject synchronizer, jthread thread) {
    return (*jni)->IsSameObject(jni, synchronizer,
                                object_in(jni, object_in(jni, thread, "termination"), "sync"));
}

jthread takt_synchronizer_owner(JNIEnv *jni, jobject synchronizer) {
    return object_in(jni, synchronizer, "exclusiveOwnerThread");
}

jint takt_synchronizer_site(JNIEnv *jni, jobject synchronizer) {
    return int_in(jni, synchronizer, "taktSite");
}

/* The lock names its first reader. Any other has an entry in a ThreadLocal, until it lets go. */
bool takt_synchronizer_is_read_by(JNIEnv *jni, jobject synchronizer, jthread thread) {
    jobject holds = object_in(jni, synchronizer, "readHolds");
    if (!holds)
        return false;
    if ((*jni)->IsSameObject(jni, object_in(jni, synchronizer, "firstReader"), thread))
        return true;
    jobjectArray table = object_in(jni, object_in(jni, thread, "threadLocals"), "table");
    jobject counter = NULL;
    for (jsize i = 0; table && !counter && i < (*jni)->GetArrayLength(jni, table); i++) {
        jobject entry = (*jni)->GetObjectArrayElement(jni, table, i);
        jobject key = object_in(jni, entry, "referent");
        if ((*jni)->IsSameObject(jni, key, holds))
            counter = object_in(jni, entry, "value");
        (*jni)->DeleteLocalRef(jni, key);
        (*jni)->DeleteLocalRef(jni, entry);
    }
    return int_in(jni, counter, "count") > 0;
}
