#include "agent/hooks/akka/behaviour.h"

#include <classfile_constants.h>
#include <stdlib.h>
#include <string.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "agent/core/part.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "base/glob.h"
#include "base/lock.h"

enum {
    MOST_OBJECTS = 96,
    MOST_FIELDS = 24,
};

/* How good a name an object gives; the nearest of the best wins. */
typedef enum merit {
    MERIT_NONE,
    MERIT_LIBRARY_BEHAVIOUR,
    MERIT_APPLICATION_VALUE,
    MERIT_BEHAVIOUR,
} merit;

/* What the search needs to know of one class. */
typedef struct class_shape {
    takt_name key;
    jweak type;
    merit merit;
    bool is_array; /* of objects, such as the handlers of a Java builder */
    takt_name definer;
    int field_count;
    jfieldID fields[MOST_FIELDS];
    struct class_shape *namesake; /* a class's lambdas share one name */
    UT_hash_handle hh;
} class_shape;

static takt_lock lock = TAKT_LOCK(BEHAVIOURS);
static class_shape *shapes;

/* These lead away from the behaviour, into the rest of the program. */
static const char *const boundaries[] = {
    "com.typesafe.*",      "*ActorRef",  "*ActorRefAdapter", "*ActorSystemImpl",
    "*ActorSystemAdapter", "*ActorCell", "*ContextAdapter",  "*Dispatcher",
};

/* These only wrap a behaviour, or carry it. */
static const char *const wrappers[] = {
    "scala.*",     "*.japi.*",          "*.scaladsl.*",       "*.javadsl.*",
    "*.adapter.*", "*.BehaviorImpl$*",  "*.Interceptor*",     "*.Supervis*",
    "*.Guardian*", "*.TimerScheduler*", "*.typed.Behavior$*", "*.ActorSystem$*",
    "*.Props$*",
};

static bool leads_to_objects(const char *signature) {
    return signature[signature[0] == '['] == 'L';
}

/* Adds the reference fields of `type` and its superclasses; says if one is Behavior itself. */
static bool learn_fields(JNIEnv *jni, class_shape *shape, jclass type, bool follow) {
    bool is_behaviour = false;
    for (jclass level = (*jni)->NewLocalRef(jni, type); level;) {
        const char *name = takt_name_text(takt_name_of_class(jni, level));
        is_behaviour |= takt_glob_matches("*.actor.typed.Behavior", name, strlen(name));
        jint count = 0;
        jfieldID *fields = NULL;
        if (follow)
            TAKT_JVMTI(GetClassFields, level, &count, &fields);
        for (jint i = 0; i < count && shape->field_count < MOST_FIELDS; i++) {
            jint modifiers = JVM_ACC_STATIC;
            char *signature = NULL;
            TAKT_JVMTI(GetFieldModifiers, level, fields[i], &modifiers);
            TAKT_JVMTI(GetFieldName, level, fields[i], NULL, &signature, NULL);
            if (!(modifiers & JVM_ACC_STATIC) && signature && leads_to_objects(signature))
                shape->fields[shape->field_count++] = fields[i];
            takt_jvm_release(signature);
        }
        takt_jvm_release(fields);
        jclass parent = (*jni)->GetSuperclass(jni, level);
        (*jni)->DeleteLocalRef(jni, level);
        level = parent;
    }
    return is_behaviour;
}

/* Where `$1` or the like begins, as javac names an anonymous class; NULL in any other name. */
static const char *anonymous_suffix(const char *name) {
    for (const char *at = strchr(name, '$'); at; at = strchr(at + 1, '$')) {
        if (at[1] && strspn(at + 1, "0123456789$") == strlen(at + 1) && at[1] != '$')
            return at;
    }
    return NULL;
}

/* The class in which a lambda or an anonymous class was written; else the class. */
static takt_name definer_of(const char *name) {
    const char *suffix = strstr(name, "$$Lambda");
    if (!suffix)
        suffix = strstr(name, "$$anon");
    if (!suffix)
        suffix = anonymous_suffix(name);
    takt_buffer definer = {0};
    takt_buffer_append(&definer, name, suffix ? (size_t)(suffix - name) : strlen(name));
    takt_name result = takt_name_of(takt_buffer_text(&definer));
    takt_buffer_free(&definer);
    return result;
}

static void learn(JNIEnv *jni, class_shape *shape, jclass type) {
    const char *name = takt_name_text(shape->key);
    shape->is_array = takt_glob_matches("*.*[]", name, strlen(name));
    if (strchr(name, '['))
        return;
    uint32_t group = takt_group_of_class(jni, type);
    bool is_library = group == TAKT_GROUP_LIBRARY &&
                      !takt_glob_matches_any(boundaries, TAKT_COUNT(boundaries), name);
    /* A router is not the behaviour that it gives its routees. */
    bool is_router = is_library && strstr(name, ".routing.");
    bool is_behaviour = learn_fields(jni, shape, type, is_library && !is_router);
    is_behaviour |= strstr(name, "$$") || anonymous_suffix(name);
    shape->definer = definer_of(name);
    if (group == TAKT_GROUP_APPLICATION)
        shape->merit = is_behaviour ? MERIT_BEHAVIOUR : MERIT_APPLICATION_VALUE;
    else if (is_library && is_behaviour &&
             !takt_glob_matches_any(wrappers, TAKT_COUNT(wrappers), name))
        shape->merit = MERIT_LIBRARY_BEHAVIOUR;
}

static const class_shape *shape_of(JNIEnv *jni, jclass type) {
    takt_name key = takt_name_of_class(jni, type);
    class_shape *first;
    HASH_FIND(hh, shapes, &key, sizeof key, first);
    class_shape *unloaded = NULL;
    for (class_shape *known = first; known; known = known->namesake) {
        if ((*jni)->IsSameObject(jni, known->type, type))
            return known;
        if ((*jni)->IsSameObject(jni, known->type, NULL))
            unloaded = known;
    }
    class_shape *fresh = unloaded ? unloaded : calloc(1, sizeof *fresh);
    if (!fresh)
        return NULL;
    if (unloaded)
        (*jni)->DeleteWeakGlobalRef(jni, unloaded->type);
    fresh->key = key;
    fresh->type = (*jni)->NewWeakGlobalRef(jni, type);
    fresh->merit = MERIT_NONE;
    fresh->field_count = 0;
    learn(jni, fresh, type);
    if (!first) {
        HASH_ADD(hh, shapes, key, sizeof key, fresh);
    } else if (!unloaded) {
        fresh->namesake = first->namesake;
        first->namesake = fresh;
    }
    return fresh;
}

static takt_name search(JNIEnv *jni, jobject arguments) {
    jobject queue[MOST_OBJECTS] = {arguments};
    int queued = 1;
    const class_shape *best = NULL;
    for (int next = 0; next < queued && (!best || best->merit < MERIT_BEHAVIOUR); next++) {
        jclass type = (*jni)->GetObjectClass(jni, queue[next]);
        const class_shape *shape = shape_of(jni, type);
        (*jni)->DeleteLocalRef(jni, type);
        if (!shape)
            break;
        if (shape->merit > (best ? best->merit : MERIT_NONE))
            best = shape;
        int count = shape->is_array ? (*jni)->GetArrayLength(jni, queue[next]) : shape->field_count;
        for (int i = 0; i < count && i < MOST_FIELDS && queued < MOST_OBJECTS; i++) {
            queue[queued] = shape->is_array
                                ? (*jni)->GetObjectArrayElement(jni, queue[next], i)
                                : (*jni)->GetObjectField(jni, queue[next], shape->fields[i]);
            queued += queue[queued] != NULL;
        }
    }
    return best ? best->definer : 0;
}

takt_name takt_behaviour_class(JNIEnv *jni, jobject arguments) {
    if (!arguments || (*jni)->PushLocalFrame(jni, MOST_OBJECTS + 8) != 0) {
        takt_java_threw(jni);
        return 0;
    }
    takt_acquire(&lock);
    takt_name name = search(jni, arguments);
    takt_release(&lock);
    (*jni)->PopLocalFrame(jni, NULL);
    return name;
}
