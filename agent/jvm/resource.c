#include "agent/jvm/resource.h"

#include "agent/jvm/java.h"

enum {
    CHUNK_SIZE = 16 * 1024,
    LOCAL_REFERENCES = 8,
};

static jmethodID method_of(JNIEnv *jni, jobject object, const char *name, const char *descriptor) {
    return (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, object), name, descriptor);
}

static void read_stream(JNIEnv *jni, jobject stream, takt_buffer *bytes) {
    jmethodID read = method_of(jni, stream, "read", "([B)I");
    jbyteArray chunk = read ? (*jni)->NewByteArray(jni, CHUNK_SIZE) : NULL;
    while (chunk) {
        jint count = (*jni)->CallIntMethod(jni, stream, read, chunk);
        bool has_more = !takt_java_threw(jni) && count > 0;
        jbyte *room = has_more ? takt_buffer_extend(bytes, (size_t)count) : NULL;
        if (!room)
            break;
        (*jni)->GetByteArrayRegion(jni, chunk, 0, count, room);
    }
    takt_java_threw(jni);
    jmethodID close = method_of(jni, stream, "close", "()V");
    if (close)
        (*jni)->CallVoidMethod(jni, stream, close);
}

void takt_resource_read(JNIEnv *jni, jobject loader, const char *name, takt_buffer *bytes) {
    if ((*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) != JNI_OK) {
        takt_java_threw(jni);
        return;
    }
    jmethodID open =
        method_of(jni, loader, "getResourceAsStream", "(Ljava/lang/String;)Ljava/io/InputStream;");
    jstring text = open ? (*jni)->NewStringUTF(jni, name) : NULL;
    jobject stream = text ? (*jni)->CallObjectMethod(jni, loader, open, text) : NULL;
    if (!takt_java_threw(jni) && stream)
        read_stream(jni, stream, bytes);
    takt_java_threw(jni);
    (*jni)->PopLocalFrame(jni, NULL);
}
