/* The native side of subjects.Callback and subjects.Roads: C that calls back into Java. */
#include <jni.h>

JNIEXPORT jlong by_way_of_a(JNIEnv *jni, jclass type, jmethodID work);
JNIEXPORT jlong JNICALL Java_subjects_Callback_throughC(JNIEnv *jni, jclass type);
JNIEXPORT jlong JNICALL Java_subjects_Roads_throughC(JNIEnv *jni, jclass type, jstring clock);

JNIEXPORT jlong by_way_of_a(JNIEnv *jni, jclass type, jmethodID work) {
    return (*jni)->CallStaticLongMethod(jni, type, work, 20000);
}

static jlong by_way_of_hidden(JNIEnv *jni, jclass type, jmethodID work) {
    jvalue rounds = {.i = 10000};
    return (*jni)->CallStaticLongMethodA(jni, type, work, &rounds);
}

JNIEXPORT jlong JNICALL Java_subjects_Callback_throughC(JNIEnv *jni, jclass type) {
    jmethodID work = (*jni)->GetStaticMethodID(jni, type, "work", "(I)J");
    jlong first = by_way_of_a(jni, type, work);
    return (*jni)->ExceptionCheck(jni) ? 0 : first + by_way_of_hidden(jni, type, work);
}

JNIEXPORT jlong JNICALL Java_subjects_Roads_throughC(JNIEnv *jni, jclass type, jstring clock) {
    (void)type;
    jclass system = (*jni)->FindClass(jni, "java/lang/System");
    const char *name = (*jni)->GetStringUTFChars(jni, clock, NULL);
    jmethodID read = (*jni)->GetStaticMethodID(jni, system, name, "()J");
    (*jni)->ReleaseStringUTFChars(jni, clock, name);
    return (*jni)->CallStaticLongMethod(jni, system, read);
}
