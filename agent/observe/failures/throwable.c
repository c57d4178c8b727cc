#include "agent/observe/failures/throwable.h"

#include <string.h>

#include "agent/core/part.h"
#include "agent/jvm/names.h"
#include "base/text.h"

enum {
    MOST_WRAPPERS = 4,
    NOTED_FRAMES = 32,
    LONGEST_STRING = 2000
};

static const char STRING[] = "Ljava/lang/String;";

static jobject field_of(JNIEnv *jni, jobject object, const char *owner, const char *name,
                        const char *descriptor) {
    jclass type = (*jni)->FindClass(jni, owner);
    jfieldID field = type ? (*jni)->GetFieldID(jni, type, name, descriptor) : NULL;
    (*jni)->ExceptionClear(jni);
    (*jni)->DeleteLocalRef(jni, type);
    return field ? (*jni)->GetObjectField(jni, object, field) : NULL;
}

/* Calls the method that `type` has, and not an override. */
static jobject call_as(JNIEnv *jni, jobject object, jclass type, const char *name,
                       const char *descriptor) {
    jmethodID method = type ? (*jni)->GetMethodID(jni, type, name, descriptor) : NULL;
    jobject result = method ? (*jni)->CallNonvirtualObjectMethod(jni, object, type, method) : NULL;
    (*jni)->ExceptionClear(jni);
    return result;
}

static jthrowable wrapped_by(JNIEnv *jni, jthrowable thrown) {
    static const char THROWABLE[] = "Ljava/lang/Throwable;";
    jclass type = (*jni)->GetObjectClass(jni, thrown);
    if (strcmp(takt_name_text(takt_name_of_class(jni, type)),
               "java.lang.reflect.InvocationTargetException") == 0)
        return call_as(jni, thrown, type, "getCause", "()Ljava/lang/Throwable;");
    if (takt_group_of_class(jni, type) != TAKT_GROUP_LIBRARY)
        return NULL;
    /* A Throwable with no cause holds itself. */
    jthrowable cause = field_of(jni, thrown, "java/lang/Throwable", "cause", THROWABLE);
    return (*jni)->IsSameObject(jni, cause, thrown) ? NULL : cause;
}

jthrowable takt_throwable_unwrap(JNIEnv *jni, jthrowable thrown) {
    jthrowable inner;
    for (int i = 0; i < MOST_WRAPPERS && (inner = wrapped_by(jni, thrown)); i++)
        thrown = inner;
    return thrown;
}

void takt_string_append(takt_buffer *text, JNIEnv *jni, jstring string) {
    const char *chars = string ? (*jni)->GetStringUTFChars(jni, string, NULL) : NULL;
    if (!chars) {
        (*jni)->ExceptionClear(jni);
        return;
    }
    takt_buffer modified = {0};
    takt_buffer_printf(&modified, "%.*s", LONGEST_STRING, chars);
    takt_text_append_utf8(text, takt_buffer_text(&modified));
    text->failed |= modified.failed;
    takt_buffer_free(&modified);
    (*jni)->ReleaseStringUTFChars(jni, string, chars);
    (*jni)->DeleteLocalRef(jni, string);
}

void takt_throwable_append_message(takt_buffer *text, JNIEnv *jni, jthrowable thrown) {
    jstring message = field_of(jni, thrown, "java/lang/Throwable", "detailMessage", STRING);
    jclass type = (*jni)->GetObjectClass(jni, thrown);
    /* A NullPointerException, for one, makes its message only when asked. */
    if (!message && takt_group_of_class(jni, type) == TAKT_GROUP_BOOT)
        message = call_as(jni, thrown, type, "getMessage", "()Ljava/lang/String;");
    takt_string_append(text, jni, message);
}

void takt_throwable_append_summary(takt_buffer *text, JNIEnv *jni, jthrowable thrown) {
    takt_buffer message = {0};
    takt_throwable_append_message(&message, jni, thrown);
    takt_name name = takt_name_of_class(jni, (*jni)->GetObjectClass(jni, thrown));
    takt_buffer_printf(text, "%s%s%s", takt_name_text(name), message.size ? ": " : "",
                       takt_buffer_text(&message));
    takt_buffer_free(&message);
}

static void append_frame(takt_buffer *text, JNIEnv *jni, jobject frame) {
    static const char ELEMENT[] = "java/lang/StackTraceElement";
    takt_string_append(text, jni, field_of(jni, frame, ELEMENT, "declaringClass", STRING));
    takt_buffer_append_text(text, ".");
    takt_string_append(text, jni, field_of(jni, frame, ELEMENT, "methodName", STRING));
    jstring file = field_of(jni, frame, ELEMENT, "fileName", STRING);
    takt_buffer_append_text(text, file ? "(" : "(Unknown Source");
    takt_string_append(text, jni, file);

    jclass type = (*jni)->GetObjectClass(jni, frame);
    jint line = (*jni)->GetIntField(jni, frame, (*jni)->GetFieldID(jni, type, "lineNumber", "I"));
    (*jni)->DeleteLocalRef(jni, type);
    if (line > 0)
        takt_buffer_printf(text, ":%d", line);
    takt_buffer_append_text(text, ")\n");
}

void takt_throwable_append_stack(takt_buffer *text, JNIEnv *jni, jthrowable thrown) {
    jobjectArray frames = call_as(jni, thrown, (*jni)->FindClass(jni, "java/lang/Throwable"),
                                  "getStackTrace", "()[Ljava/lang/StackTraceElement;");
    jsize count = frames ? (*jni)->GetArrayLength(jni, frames) : 0;
    for (jsize i = 0; i < count && i < NOTED_FRAMES; i++) {
        jobject frame = (*jni)->GetObjectArrayElement(jni, frames, i);
        append_frame(text, jni, frame);
        (*jni)->DeleteLocalRef(jni, frame);
    }
}
