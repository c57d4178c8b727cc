#include "agent/observe/counting/headroom.h"

#include <pthread.h>
#include <stdarg.h>
#include <unistd.h>

#include "agent/core/part.h"
#include "agent/jvm/flags.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/stack_switch.h"
#include "base/os.h"

enum {
    /* What a stack gains, in halves of its size. Small methods' frames under C1 grow the most, by
     * up to 1.9 with hooks, 2.2 when sampled and 3.7 when exact, and these leave them their
     * depth. More is not better: a recursion without end must overflow before it
     * fills the heap. */
    HALVES_FOR_HOOKS = 2,
    HALVES_FOR_SAMPLES = 3,
    HALVES_FOR_EXACT = 6,
    /* No stack grows by more than this share of the machine's memory, or it might be refused. */
    SHARE_OF_MEMORY = 4,
    /* Where mappings are limited, stacks grow only until this share of what the JVM left is gone.
     */
    SHARE_OF_MAPPABLE = 16,
    /* The JVM rounds a smaller request up, to no more than this. */
    SMALLEST_STACK = 256 << 10,
    /* What -Xss0 stands for. */
    USUAL_STACK = 1 << 20,
    FIRST_JDK_WITH_FIELD_HOLDER = 19,
};

static size_t halves;
static size_t most_added;
static size_t default_size;

static size_t mappable_at_first;

static void measure_mappable(void) {
    mappable_at_first = takt_mappable_memory();
}

/* The first call comes once the JVM has reserved its heap. */
static size_t spare_memory(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, measure_mappable);
    if (mappable_at_first == SIZE_MAX)
        return SIZE_MAX;
    size_t kept = mappable_at_first - mappable_at_first / SHARE_OF_MAPPABLE;
    size_t mappable = takt_mappable_memory();
    return mappable > kept ? mappable - kept : 0;
}

size_t takt_headroom_stack_size(size_t size) {
    size_t given = size < SMALLEST_STACK ? SMALLEST_STACK : size;
    size_t grown = given + (given / 2 < most_added / halves ? given / 2 * halves : most_added);
    return grown - size <= spare_memory() ? grown : size;
}

/* Threads that Java starts */

static void(JNICALL *real_start)(JNIEnv *, jobject);

/* Only the JVM reads the field, and only here. */
static void JNICALL start(JNIEnv *jni, jobject thread) {
    jclass type = (*jni)->FindClass(jni, "java/lang/Thread");
    jobject holder = thread;
    if (takt_jvm.version >= FIRST_JDK_WITH_FIELD_HOLDER) {
        jfieldID field = (*jni)->GetFieldID(jni, type, "holder", "Ljava/lang/Thread$FieldHolder;");
        holder = (*jni)->GetObjectField(jni, thread, field);
        type = (*jni)->GetObjectClass(jni, holder);
    }
    jfieldID field = (*jni)->GetFieldID(jni, type, "stackSize", "J");
    jlong asked = (*jni)->GetLongField(jni, holder, field);
    size_t size = takt_headroom_stack_size(asked > 0 ? (size_t)asked : default_size);
    (*jni)->SetLongField(jni, holder, field, size > INT64_MAX ? asked : (jlong)size);
    real_start(jni, thread);
}

static void *native_bound(const takt_native_binding *binding) {
    static const takt_native_swap swap = {"java/lang/Thread", "start0", (void *)start,
                                          (void **)&real_start};
    return takt_native_swap_find(&swap, 1, binding);
}

/* The launcher's thread. Looking a method up initialises its class. */

typedef enum call_kind {
    FIND_STATIC,
    FIND,
    CONSTRUCT,
    CALL_STATIC,
    CALL
} call_kind;

typedef struct call {
    call_kind kind;
    JNIEnv *jni;
    jobject target;
    const char *name, *descriptor;
    jmethodID method;
    va_list arguments;
    jobject made;
} call;

static JNIEnv real_functions;
static JNIEnv launcher_functions;

static void perform(void *argument) {
    call *it = argument;
    JNIEnv *jni = it->jni;
    if (it->kind == FIND_STATIC)
        it->method = (*jni)->GetStaticMethodID(jni, it->target, it->name, it->descriptor);
    else if (it->kind == FIND)
        it->method = (*jni)->GetMethodID(jni, it->target, it->name, it->descriptor);
    else if (it->kind == CONSTRUCT)
        it->made = (*jni)->NewObjectV(jni, it->target, it->method, it->arguments);
    else if (it->kind == CALL_STATIC)
        (*jni)->CallStaticVoidMethodV(jni, it->target, it->method, it->arguments);
    else
        (*jni)->CallVoidMethodV(jni, it->target, it->method, it->arguments);
}

static void perform_with_headroom(call *it) {
    *it->jni = real_functions;
    jint frames = 1;
    TAKT_JVMTI(GetFrameCount, NULL, &frames);
    if (frames == 0)
        takt_stack_switch(it->jni, takt_headroom_stack_size, perform, it);
    else
        perform(it);
    *it->jni = launcher_functions;
}

#define FINDER(function, kind_)                                                                    \
    static jmethodID JNICALL function(JNIEnv *jni, jclass type, const char *name,                  \
                                      const char *descriptor) {                                    \
        call it = {kind_, jni, type, .name = name, .descriptor = descriptor};                      \
        perform_with_headroom(&it);                                                                \
        return it.method;                                                                          \
    }

#define CALLER(Result, function, kind_, GIVE)                                                      \
    static Result JNICALL function(JNIEnv *jni, jobject target, jmethodID method, ...) {           \
        call it = {kind_, jni, target, .method = method};                                          \
        va_start(it.arguments, method);                                                            \
        perform_with_headroom(&it);                                                                \
        va_end(it.arguments);                                                                      \
        GIVE;                                                                                      \
    }

FINDER(find_static, FIND_STATIC)
FINDER(find, FIND)
CALLER(jobject, construct, CONSTRUCT, return it.made)
CALLER(void, call_static, CALL_STATIC, return )
CALLER(void, call_virtual, CALL, return )

/* A JNIEnv is one thread's pointer to the functions, so no other thread sees these. */
void takt_headroom_for_main(JNIEnv *jni) {
    if (takt_jvm_is_embedded())
        return;
    real_functions = *jni;
    jniNativeInterface *table = NULL;
    if (TAKT_JVMTI(GetJNIFunctionTable, &table) != JVMTI_ERROR_NONE)
        return;
    table->GetStaticMethodID = find_static;
    table->GetMethodID = find;
    table->NewObject = construct;
    table->CallStaticVoidMethod = call_static;
    table->CallVoidMethod = call_virtual;
    *jni = launcher_functions = table;
}

static bool load(takt_setup *setup) {
    const takt_options *options = takt_setup_options(setup);
    halves = options->exact     ? HALVES_FOR_EXACT
             : options->profile ? HALVES_FOR_SAMPLES
                                : HALVES_FOR_HOOKS;
    most_added = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / SHARE_OF_MEMORY;
    uint32_t kilobytes = 0;
    takt_flag_get("ThreadStackSize", &kilobytes, sizeof kilobytes);
    default_size = kilobytes ? (size_t)kilobytes << 10 : USUAL_STACK;
    return true;
}

const takt_part takt_headroom_part = {.load = load, .native_bound = native_bound};
