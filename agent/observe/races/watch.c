/* The part behind `watch=`. It has the JVM report each access to the named fields, and to the
 * application's volatile ones. The JVM then only interprets, which changes no count. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "agent/observe/races/accesses.h"
#include "agent/observe/races/ordering.h"
#include "agent/observe/state/details.h"
#include "agent/observe/state/shape.h"
#include "agent/observe/state/sites.h"
#include "base/glob.h"
#include "base/lock.h"
#include "base/numbering.h"
#include "base/spelling.h"

typedef struct watched_field {
    takt_name name; /* 0 if it is only followed because it is volatile */
    bool is_volatile;
} watched_field;

/* Apart from the agent's main one, so that it has callbacks and capabilities of its own. */
static jvmtiEnv *watcher;
static takt_globs globs;
static atomic_bool *has_matched; /* by glob */

static takt_lock lock = TAKT_LOCK(WATCH);
static takt_numbering field_keys;
static takt_buffer watched_fields;

/* An instance field's id is only its offset. */
static uint64_t key_of(JNIEnv *jni, jclass type, jfieldID field) {
    return takt_hash_pair(takt_name_of_class(jni, type), (uintptr_t)field);
}

/* Returns what is known of the field; with `learnt`, that from now on. */
static watched_field recall(uint64_t key, const watched_field *learnt) {
    takt_acquire(&lock);
    uint32_t number = takt_numbering_add(&field_keys, key);
    watched_field *kept = number ? takt_array_at(&watched_fields, number, sizeof *kept) : NULL;
    if (kept && learnt)
        *kept = *learnt;
    watched_field field = kept ? *kept : (watched_field){0};
    takt_release(&lock);
    return field;
}

/* 0 unless a glob matches. */
static takt_name name_if_watched(const char *class_name, const char *compiled_name) {
    takt_buffer field = {0}, whole = {0};
    takt_bytes plain = takt_spelling_of_field(compiled_name);
    takt_buffer_append(&field, plain.data, plain.size);
    size_t length = strlen(class_name);
    for (size_t i = 0; i < globs.count; i++) {
        if (!takt_spelling_names_field((takt_globs){globs.items + i, 1}, class_name,
                                       takt_buffer_text(&field)))
            continue;
        has_matched[i] = true;
        whole.size = 0;
        takt_buffer_printf(&whole, "%.*s.%s", (int)length - (class_name[length - 1] == '$'),
                           class_name, takt_buffer_text(&field));
    }
    takt_name name = whole.size ? takt_name_of(takt_buffer_text(&whole)) : 0;
    takt_buffer_free(&field);
    takt_buffer_free(&whole);
    return name;
}

static void JNICALL class_prepared(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass type) {
    (void)thread;
    jint count = 0;
    jfieldID *fields = NULL;
    if (takt_group_of_class(jni, type) == TAKT_GROUP_APPLICATION)
        TAKT_JVMTI(GetClassFields, type, &count, &fields);
    for (jint i = 0; i < count; i++) {
        char *name = NULL;
        jint modifiers = 0;
        TAKT_JVMTI(GetFieldModifiers, type, fields[i], &modifiers);
        if (TAKT_JVMTI(GetFieldName, type, fields[i], &name, NULL, NULL))
            continue;
        watched_field field = {name_if_watched(takt_name_text(takt_name_of_class(jni, type)), name),
                               (modifiers & JVM_ACC_VOLATILE) != 0};
        takt_jvm_release(name);
        if (!field.name && !field.is_volatile)
            continue;
        recall(key_of(jni, type, fields[i]), &field);
        (*jvmti)->SetFieldAccessWatch(jvmti, type, fields[i]);
        (*jvmti)->SetFieldModificationWatch(jvmti, type, fields[i]);
    }
    takt_jvm_release(fields);
}

/* Whether the method only stands for the field, as Scala's getters and setters do. */
static bool is_accessor(jmethodID method, jclass type, jfieldID field) {
    static const char *const made[] = {"*_$eq", "access$*"};
    char *method_name = NULL, *field_name = NULL;
    TAKT_JVMTI(GetMethodName, method, &method_name, NULL, NULL);
    TAKT_JVMTI(GetFieldName, type, field, &field_name, NULL, NULL);
    bool is_one = method_name && field_name &&
                  ((strcmp(method_name, field_name) == 0 && takt_class_is_scala(type)) ||
                   takt_glob_matches_any(made, TAKT_COUNT(made), method_name));
    takt_jvm_release(method_name);
    takt_jvm_release(field_name);
    return is_one;
}

/* A loop says each thing once a turn. */
static void tell(const takt_managed_thread *managed, const takt_access *access) {
    static takt_numbering told;
    static uint64_t told_in;
    uint64_t turn = takt_scheduler_turns(managed->serial->scheduler);
    if (told_in != turn)
        takt_numbering_clear(&told);
    told_in = turn;
    uint32_t known = told.count;
    if (takt_numbering_add(&told, takt_hash_pair((uintptr_t)access->site,
                                                 access->field * 2ULL + access->is_write)) <= known)
        return;
    takt_buffer text = {0};
    takt_buffer_printf(&text, "%s %s at %s", access->is_write ? "writes" : "reads",
                       takt_name_text(access->field), access->site);
    takt_details_add(TAKT_DETAIL_ACCESS, takt_buffer_text(&text));
    takt_buffer_free(&text);
}

static void accessed(JNIEnv *jni, jmethodID method, jclass type, jobject object, jfieldID id,
                     bool is_write) {
    /* takt's own reading of state comes here too. */
    jboolean is_native = true;
    TAKT_JVMTI(IsMethodNative, method, &is_native);
    takt_managed_thread *managed = is_native ? NULL : takt_ordering_enter();
    if (!managed)
        return;
    uint64_t key = key_of(jni, type, id);
    watched_field field = recall(key, NULL);
    takt_access access = {object ? object : type, field.name, NULL, is_write};
    if (field.is_volatile)
        takt_ordering_meet(managed, access.holder, key, is_write);
    if (field.name) {
        const char *site = takt_site_of_caller(is_accessor(method, type, id));
        access.site = site ? site : "a library's code";
        tell(managed, &access);
    }
    /* The JVM orders a class's initialiser before every use of the class. */
    if (field.name && !field.is_volatile && !managed->thread->initialising)
        takt_accesses_add(managed, &access);
    takt_serial_leave(managed->serial);
}

static void JNICALL field_read(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                               jlocation location, jclass type, jobject object, jfieldID field) {
    (void)jvmti, (void)thread, (void)location;
    accessed(jni, method, type, object, field, false);
}

static void JNICALL field_written(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                                  jlocation location, jclass type, jobject object, jfieldID field,
                                  char letter, jvalue value) {
    (void)jvmti, (void)thread, (void)location, (void)letter, (void)value;
    accessed(jni, method, type, object, field, true);
}

static bool load(takt_setup *setup) {
    globs = takt_setup_options(setup)->watch;
    if (!globs.count)
        return false;
    takt_ordering_load(setup);
    jvmtiCapabilities wanted = {.can_generate_field_access_events = 1,
                                .can_generate_field_modification_events = 1};
    jvmtiEventCallbacks callbacks = {.ClassPrepare = class_prepared,
                                     .FieldAccess = field_read,
                                     .FieldModification = field_written};
    has_matched = calloc(globs.count, sizeof *has_matched);
    if (!has_matched || (*takt_jvm.vm)->GetEnv(takt_jvm.vm, (void **)&watcher, JVMTI_VERSION_1_2) ||
        (*watcher)->AddCapabilities(watcher, &wanted) ||
        (*watcher)->SetEventCallbacks(watcher, &callbacks, sizeof callbacks))
        watcher = NULL;
    return true;
}

/* A suite's classes are there before its run begins. */
static void watch_loaded_classes(JNIEnv *jni) {
    jint count = 0;
    jclass *types = NULL;
    TAKT_JVMTI(GetLoadedClasses, &count, &types);
    for (jint i = 0; i < count; i++) {
        jint status = 0;
        TAKT_JVMTI(GetClassStatus, types[i], &status);
        if (status & JVMTI_CLASS_STATUS_PREPARED)
            class_prepared(watcher, jni, NULL, types[i]);
        (*jni)->DeleteLocalRef(jni, types[i]);
    }
    takt_jvm_release(types);
}

static takt_error begin(takt_run *run, takt_thread *main_thread) {
    (void)run;
    static bool has_begun;
    static const jvmtiEvent events[] = {JVMTI_EVENT_CLASS_PREPARE, JVMTI_EVENT_FIELD_ACCESS,
                                        JVMTI_EVENT_FIELD_MODIFICATION};
    if (!watcher)
        return takt_error_new(
            "option 'watch': this JVM will not report accesses to fields; only one "
            "agent can have them, and a Java debugger takes them too");
    jvmtiError result = JVMTI_ERROR_NONE;
    for (size_t i = 0; i < TAKT_COUNT(events) && !result; i++)
        result = (*watcher)->SetEventNotificationMode(watcher, JVMTI_ENABLE, events[i], NULL);
    if (!result && !has_begun)
        watch_loaded_classes(main_thread->jni);
    has_begun = true;
    return takt_jvm_check(result, "report accesses to fields");
}

static void end(takt_run *run, JNIEnv *jni, takt_conclusion *conclusion) {
    (void)run, (void)jni, (void)conclusion;
    for (size_t i = 0; has_matched && i < globs.count; i++) {
        if (!has_matched[i])
            takt_say("watch=%s matched no field of the application's classes that were loaded",
                     globs.items[i]);
    }
}

const takt_part takt_watch_part = {.name = "watch",
                                   .depth = TAKT_DEPTH_INNERMOST,
                                   .load = load,
                                   .run_begin = begin,
                                   .run_end = end,
                                   .thread_end = takt_ordering_thread_end};
