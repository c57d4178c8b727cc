#include "agent/hooks/jdk/hashes.h"

#include "agent/core/part.h"
#include "agent/jvm/bridge.h"
#include "agent/jvm/hash_state.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"

static bool found;

void takt_hashes_start(JNIEnv *jni) {
    if (takt_run_options(takt_run_current())->natural)
        return;
    found = takt_hash_state_find(jni);
    /* Start-up hashes modules, loaders and the constants of the JDK's enums. */
    if (found)
        *takt_hash_state_of(jni) = takt_hash_state_seeded(takt_run_salt(takt_run_current()));
    /* Linking a class hashes it, and a replay that profiles links more of these meanwhile. */
    if (takt_run_has(takt_run_current(), TAKT_FEATURE_STARTUP_HASHES))
        takt_bridge_visit(jni, takt_hashes_name_class);
}

void takt_hashes_name_class(JNIEnv *jni, jclass type) {
    char *signature = NULL;
    if (!found || TAKT_JVMTI(GetClassSignature, type, &signature, NULL) != JVMTI_ERROR_NONE)
        return;
    takt_buffer name = {0};
    takt_name_append_class(&name, signature);
    uint64_t hash = takt_hash_text(takt_buffer_text(&name), name.size);
    takt_hash_assign(jni, type, hash + takt_run_salt(takt_run_current()));
    takt_buffer_free(&name);
    takt_jvm_release(signature);
}

/* No event announces the classes that came before the agent could listen, or those of arrays. */
static void name_loaded_classes(JNIEnv *jni) {
    jint count = 0;
    jclass *classes = NULL;
    if ((*jni)->PushLocalFrame(jni, 1 << 14) != JNI_OK)
        return;
    if (TAKT_JVMTI(GetLoadedClasses, &count, &classes) == JVMTI_ERROR_NONE)
        for (jint i = 0; i < count; i++)
            takt_hashes_name_class(jni, classes[i]);
    takt_jvm_release(classes);
    (*jni)->PopLocalFrame(jni, NULL);
}

/* Or class loading may be the first to hash one, after any number of other draws. */
static void name_primitive_types(JNIEnv *jni) {
    static const char *const boxes[] = {
        "java/lang/Boolean", "java/lang/Byte",    "java/lang/Character",
        "java/lang/Short",   "java/lang/Integer", "java/lang/Long",
        "java/lang/Float",   "java/lang/Double",  "java/lang/Void"};
    for (size_t i = 0; i < TAKT_COUNT(boxes); i++) {
        jclass box = (*jni)->FindClass(jni, boxes[i]);
        jfieldID type = box ? (*jni)->GetStaticFieldID(jni, box, "TYPE", "Ljava/lang/Class;") : 0;
        if (!takt_java_threw(jni))
            takt_hashes_name_class(jni, (*jni)->GetStaticObjectField(jni, box, type));
    }
}

#define HASH_WHEN_BUILT(class_glob, group, ...)                                                    \
    {                                                                                              \
        TAKT_HOOK_RETURN, class_glob, "<init>(*",                                                  \
            .code = "aload_0 | invokestatic "                                                      \
                    "java/lang/System.identityHashCode(Ljava/lang/Object;)I | pop",                \
            .groups = (group), __VA_ARGS__                                                         \
    }

/* Never 0, which the JDK's multiplication would keep. */
static jlong JNICALL salt(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    return (jlong)takt_run_salt(takt_run_current()) + 1;
}

static const takt_native natives[] = {TAKT_NATIVE(TaktRandom, salt, salt)};

#define SALT_INSTEAD "pop2 | invokestatic java/lang/TaktRandom.salt()J"

static const takt_hook ROWS[] = {
    /* Every actor shares these, so their hashes come from their initialiser and not from whoever
     * happens to ask first. */
    HASH_WHEN_BUILT("java/lang/Enum", TAKT_GROUP_BOOT),
    HASH_WHEN_BUILT("*$", TAKT_GROUP_LIBRARY | TAKT_GROUP_APPLICATION), /* Scala's objects */
    HASH_WHEN_BUILT("java/lang/ClassValue$Identity", 0, .since = TAKT_FEATURE_SHARED_HASHES),
    HASH_WHEN_BUILT("java/util/concurrent/ThreadLocalRandom", 0,
                    .since = TAKT_FEATURE_SHARED_HASHES),
    /* The JDK salts Set.of and Map.of with the time, and Jackson its tables of names. */
    {TAKT_HOOK_AFTER_CALL, "java/util/ImmutableCollections", "<clinit>()V",
     "java/lang/System.nanoTime()J", .code = SALT_INSTEAD},
    {TAKT_HOOK_AFTER_CALL, "*/jackson/core/sym/*Canonicalizer", "createRoot(*",
     "java/lang/System.currentTimeMillis()J", .code = SALT_INSTEAD},
};

static bool load(takt_setup *setup) {
    if (!takt_setup_options(setup)->natural) {
        takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
        takt_setup_natives(setup, natives, TAKT_COUNT(natives));
    }
    return true;
}

static takt_error run_begin(takt_run *run, takt_thread *main_thread) {
    static bool are_named;
    if (found && !are_named)
        name_loaded_classes(main_thread->jni);
    if (found && !are_named && takt_run_has(run, TAKT_FEATURE_PRIMITIVE_HASHES))
        name_primitive_types(main_thread->jni);
    are_named = true;
    if (found)
        return TAKT_OK;
    if (!takt_run_options(run)->natural)
        takt_run_uncontrolled(run, "identity-hash",
                              "this JVM makes identity hashes in a way that takt cannot seed");
    else if (takt_control_needs(TAKT_NEEDS_INPUTS))
        takt_run_uncontrolled(run, "natural",
                              "`natural` leaves hashes, seeds and member order to the JVM");
    return TAKT_OK;
}

const takt_part takt_hashes_part = {
    .name = "hashes", .depth = TAKT_DEPTH_RUN, .load = load, .run_begin = run_begin};
