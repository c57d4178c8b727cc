#include "agent/host/standby/reset.h"

#include <string.h>

#include "agent/core/roles.h"
#include "agent/jvm/bridge.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

#define CONCURRENT "java/util/concurrent/"
#define ATOMIC_INTEGER CONCURRENT "atomic/AtomicInteger"

typedef enum reset_kind {
    SET_INT,
    SET_ATOMIC,
    SET_NULL,
    SET_EMPTY, /* to a new instance of the field's class */
} reset_kind;

typedef struct static_field {
    const char *owner;
    const char *name;
    const char *type;
    reset_kind kind;
    jint value;
} static_field;

/* Each JDK has some of these. The numbers end up in the names of threads, and in the queues
 * that a fork-join pool picks for them. */
static const static_field FIELDS[] = {
    {"java/lang/Thread", "threadInitNumber", "I", SET_INT, 0},
    {"java/lang/Thread$ThreadNumbering", "next", "I", SET_INT, 0},
    {CONCURRENT "Executors$DefaultThreadFactory", "poolNumber", ATOMIC_INTEGER, SET_ATOMIC, 1},
    {CONCURRENT "ThreadLocalRandom", "probeGenerator", ATOMIC_INTEGER, SET_ATOMIC, 0},
    {"java/util/Timer", "nextSerialNumber", ATOMIC_INTEGER, SET_ATOMIC, 0},
    {CONCURRENT "ForkJoinPool", "poolNumberSequence", "I", SET_INT, 0},
    {CONCURRENT "ForkJoinPool", "poolIds", "I", SET_INT, 0},
    {"java/util/Collections", "r", "java/util/Random", SET_NULL, 0},
    {"java/lang/ApplicationShutdownHooks", "hooks", "java/util/IdentityHashMap", SET_EMPTY, 0},
    {"java/io/DeleteOnExitHook", "files", "java/util/LinkedHashSet", SET_EMPTY, 0},
};

/* What was found of each row. One that this JDK lacks has no field. */
static struct {
    jclass owner;
    jfieldID field;
} found[TAKT_COUNT(FIELDS)];

static void find_fields(JNIEnv *jni) {
    for (size_t i = 0; i < TAKT_COUNT(FIELDS); i++) {
        jclass owner = (*jni)->FindClass(jni, FIELDS[i].owner);
        if (takt_java_threw(jni))
            continue;
        takt_buffer type = {0};
        takt_buffer_printf(&type, FIELDS[i].kind == SET_INT ? "%s" : "L%s;", FIELDS[i].type);
        found[i].owner = (*jni)->NewGlobalRef(jni, owner);
        found[i].field =
            (*jni)->GetStaticFieldID(jni, owner, FIELDS[i].name, takt_buffer_text(&type));
        takt_java_threw(jni);
        takt_buffer_free(&type);
    }
}

static void reset(JNIEnv *jni, const static_field *row, jclass owner, jfieldID field) {
    if (row->kind == SET_INT) {
        (*jni)->SetStaticIntField(jni, owner, field, row->value);
        return;
    }
    jclass type = (*jni)->FindClass(jni, row->type);
    if (row->kind == SET_ATOMIC) {
        (*jni)->CallVoidMethod(jni, (*jni)->GetStaticObjectField(jni, owner, field),
                               (*jni)->GetMethodID(jni, type, "set", "(I)V"), row->value);
    } else {
        jmethodID make = (*jni)->GetMethodID(jni, type, "<init>", "()V");
        jobject value = row->kind == SET_EMPTY ? (*jni)->NewObject(jni, type, make) : NULL;
        if (!takt_java_threw(jni))
            (*jni)->SetStaticObjectField(jni, owner, field, value);
    }
    takt_java_threw(jni);
}

static void delete_files_of_last_run(JNIEnv *jni) {
    jclass hook = (*jni)->FindClass(jni, "java/io/DeleteOnExitHook");
    jmethodID run = hook ? (*jni)->GetStaticMethodID(jni, hook, "runHooks", "()V") : NULL;
    if (run)
        (*jni)->CallStaticVoidMethod(jni, hook, run);
    takt_java_threw(jni);
}

void takt_reset_jdk(JNIEnv *jni) {
    if (!found[0].owner)
        find_fields(jni);
    delete_files_of_last_run(jni);
    for (size_t i = 0; i < TAKT_COUNT(FIELDS); i++) {
        if (found[i].field)
            reset(jni, &FIELDS[i], found[i].owner, found[i].field);
    }
}

/* What the class's initialiser would draw first in this run. */
static jlong first_draw_of(takt_thread *thread, const char *class_name) {
    takt_roles_push_initialiser(thread, takt_hash_text(class_name, strlen(class_name)), false);
    uint64_t drawn = takt_random_next(&thread->acting->random[TAKT_DRAWN_BY_PROGRAM]);
    takt_roles_pop(thread);
    return (jlong)drawn;
}

void takt_reset_libraries(takt_thread *main_thread) {
    JNIEnv *jni = main_thread->jni;
    jclass type = takt_bridge_class("java/lang/TaktLibraries");
    takt_thread_hide(main_thread);
    (*jni)->CallStaticVoidMethod(jni, type, (*jni)->GetStaticMethodID(jni, type, "reset", "(J)V"),
                                 first_draw_of(main_thread, "scala/util/Random$"));
    takt_java_threw(jni);
    takt_thread_unhide(main_thread);
}
