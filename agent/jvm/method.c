#include "agent/jvm/method.h"

#include <stdlib.h>
#include <string.h>

#include "agent/jvm/jvm.h"
#include "agent/jvm/structs.h"

bool takt_method_describe(jmethodID id, takt_method *method) {
    *method = (takt_method){0};
    if (TAKT_JVMTI(GetMethodDeclaringClass, id, &method->type) != JVMTI_ERROR_NONE ||
        TAKT_JVMTI(GetClassSignature, method->type, &method->class_signature, NULL) !=
            JVMTI_ERROR_NONE ||
        TAKT_JVMTI(GetMethodName, id, &method->name, &method->descriptor, NULL) != JVMTI_ERROR_NONE)
        return false;
    method->class_name = strndup(method->class_signature + 1, strlen(method->class_signature) - 2);
    return method->class_name != NULL;
}

void takt_method_release(JNIEnv *jni, takt_method *method) {
    if (jni && method->type)
        (*jni)->DeleteLocalRef(jni, method->type);
    free(method->class_name);
    takt_jvm_release(method->class_signature);
    takt_jvm_release(method->name);
    takt_jvm_release(method->descriptor);
}

uint32_t takt_method_line(jmethodID id, jlocation location) {
    jint count = 0;
    jvmtiLineNumberEntry *table = NULL;
    if (TAKT_JVMTI(GetLineNumberTable, id, &count, &table) != JVMTI_ERROR_NONE)
        return 0;
    const jvmtiLineNumberEntry *first = NULL;
    const jvmtiLineNumberEntry *nearest = NULL;
    for (const jvmtiLineNumberEntry *entry = table; entry < table + count; entry++) {
        if (!first || entry->start_location < first->start_location)
            first = entry;
        if (entry->start_location <= location &&
            (!nearest || entry->start_location > nearest->start_location))
            nearest = entry;
    }
    uint32_t line = first ? (uint32_t)(nearest ? nearest : first)->line_number : 0;
    takt_jvm_release(table);
    return line;
}

bool takt_method_drop_intrinsic(jmethodID id) {
    takt_struct_field intrinsic;
    uint64_t size = takt_struct_find("Method", "_intrinsic_id", &intrinsic) && intrinsic.type
                        ? takt_struct_size(intrinsic.type)
                        : 0;
    /* A jmethodID points at the Method's address, and 0 stands for no intrinsic. */
    if (size)
        memset(takt_struct_pointer(id, 0) + intrinsic.offset, 0, size);
    return size != 0;
}
