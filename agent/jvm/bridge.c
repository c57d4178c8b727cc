#include "agent/jvm/bridge.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "agent/jvm/bridge_classes.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

static const char PREFIX[] = "java/lang/Takt";

static jclass *defined;

static const takt_bridge_file *files(void) {
    return takt_jvm.version == 8 ? takt_bridge_files_jdk8 : takt_bridge_files;
}

takt_error takt_bridge_define(JNIEnv *jni) {
    size_t count = 0;
    while (files()[count].name)
        count++;
    defined = calloc(count + 1, sizeof(jclass));
    if (!defined)
        return takt_error_no_memory();
    for (size_t i = 0; i < count; i++) {
        const takt_bridge_file *file = &files()[i];
        jclass type = (*jni)->DefineClass(jni, file->name, NULL, (const jbyte *)file->bytes,
                                          (jsize)file->size);
        if (!type)
            return takt_error_new("the JVM refused to define %s", file->name);
        defined[i] = (*jni)->NewGlobalRef(jni, type);
        (*jni)->DeleteLocalRef(jni, type);
    }
    return TAKT_OK;
}

void takt_bridge_visit(JNIEnv *jni, void (*visit)(JNIEnv *jni, jclass type)) {
    for (size_t i = 0; defined[i]; i++)
        visit(jni, defined[i]);
}

/* Looking a method up initialises its class, and every class has this one. */
static void initialise(JNIEnv *jni, jclass type) {
    if (!(*jni)->GetMethodID(jni, type, "hashCode", "()I"))
        (*jni)->ExceptionClear(jni);
}

void takt_bridge_initialise(JNIEnv *jni) {
    takt_bridge_visit(jni, initialise);
}

jclass takt_bridge_class(const char *name) {
    for (size_t i = 0; defined && defined[i]; i++)
        if (strcmp(files()[i].name, name) == 0)
            return defined[i];
    return NULL;
}

takt_error takt_bridge_start(JNIEnv *jni, const char *name, const char *descriptor, ...) {
    jclass type = takt_bridge_class(name);
    jmethodID start = (*jni)->GetStaticMethodID(jni, type, "start", descriptor);
    va_list arguments;
    va_start(arguments, descriptor);
    if (start)
        (*jni)->CallStaticVoidMethodV(jni, type, start, arguments);
    va_end(arguments);
    return takt_java_threw(jni) ? takt_error_new("%s could not start", name) : TAKT_OK;
}

bool takt_bridge_has(const char *name) {
    return strncmp(name, PREFIX, sizeof PREFIX - 1) == 0;
}
