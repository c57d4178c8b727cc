#include "agent/jvm/upcalls.h"

#include <stdarg.h>

#include "agent/jvm/jvm.h"

static jniNativeInterface *original;
static takt_upcall_observer *observer;

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types and lists.
#define SPREAD(...) __VA_ARGS__

/* A function comes in three forms: variadic, with a va_list (V) and with an array (A). `KEEP` and
 * `GIVE` hold and return its result, if it has one. */
#define WRAP(name, type, KEEP, GIVE, parameters, arguments)                                        \
    static type JNICALL name##V(JNIEnv *jni, SPREAD parameters, va_list list) {                    \
        takt_upcall upcall;                                                                        \
        observer->begin(jni, &upcall);                                                             \
        KEEP original->name##V(jni, SPREAD arguments, list);                                       \
        observer->end(&upcall);                                                                    \
        GIVE;                                                                                      \
    }                                                                                              \
    static type JNICALL name##A(JNIEnv *jni, SPREAD parameters, const jvalue *array) {             \
        takt_upcall upcall;                                                                        \
        observer->begin(jni, &upcall);                                                             \
        KEEP original->name##A(jni, SPREAD arguments, array);                                      \
        observer->end(&upcall);                                                                    \
        GIVE;                                                                                      \
    }                                                                                              \
    static type JNICALL name(JNIEnv *jni, SPREAD parameters, ...) {                                \
        va_list list;                                                                              \
        va_start(list, method);                                                                    \
        KEEP name##V(jni, SPREAD arguments, list);                                                 \
        va_end(list);                                                                              \
        GIVE;                                                                                      \
    }

#define WRAP_CALLS(Type, type, KEEP, GIVE)                                                         \
    WRAP(Call##Type##Method, type, KEEP, GIVE, (jobject self, jmethodID method), (self, method))   \
    WRAP(CallStatic##Type##Method, type, KEEP, GIVE, (jclass owner, jmethodID method),             \
         (owner, method))                                                                          \
    WRAP(CallNonvirtual##Type##Method, type, KEEP, GIVE,                                           \
         (jobject self, jclass owner, jmethodID method), (self, owner, method))

#define WRAP_RETURNING(Type, type) WRAP_CALLS(Type, type, type result =, return result)

#define INSTALL(name) table->name = name, table->name##V = name##V, table->name##A = name##A;
#define INSTALL_CALLS(Type, type)                                                                  \
    INSTALL(Call##Type##Method)                                                                    \
    INSTALL(CallStatic##Type##Method) INSTALL(CallNonvirtual##Type##Method)

// clang-format off
#define EACH_RESULT(DO)                                                                            \
    DO(Object, jobject) DO(Boolean, jboolean) DO(Byte, jbyte) DO(Char, jchar) DO(Short, jshort)    \
    DO(Int, jint) DO(Long, jlong) DO(Float, jfloat) DO(Double, jdouble)
// NOLINTEND(bugprone-macro-parentheses)

EACH_RESULT(WRAP_RETURNING)
WRAP_CALLS(Void, void, , return)
WRAP(NewObject, jobject, jobject result =, return result, (jclass owner, jmethodID method),
     (owner, method))

static void install(jniNativeInterface *table) {
    EACH_RESULT(INSTALL_CALLS)
    INSTALL_CALLS(Void, void)
    INSTALL(NewObject)
} // clang-format on

takt_error takt_upcalls_observe(takt_upcall_observer *new_observer) {
    observer = new_observer;
    jniNativeInterface *table = NULL;
    jvmtiError result = TAKT_JVMTI(GetJNIFunctionTable, &original);
    if (result == JVMTI_ERROR_NONE)
        result = TAKT_JVMTI(GetJNIFunctionTable, &table);
    if (result == JVMTI_ERROR_NONE) {
        install(table);
        result = TAKT_JVMTI(SetJNIFunctionTable, table);
    }
    takt_jvm_release(table);
    return takt_jvm_check(result, "let takt watch calls from native code");
}
