#include "agent/hooks/jdk/inner_accesses.h"

#include "agent/hooks/jdk/sections.h"
#include "agent/hooks/jdk/shared_state.h"
#include "agent/jvm/jdk_image.h"
#include "base/glob.h"

#define INNER "invokestatic java/lang/TaktInner."
#define OBJECT "Ljava/lang/Object;"
#define ATOMIC "java/util/concurrent/atomic/Atomic"
#define PUBLISHER "java/util/concurrent/SubmissionPublisher"
#define SUBSCRIPTION PUBLISHER "$BufferedSubscription"

/* All that a recording leaves out of the JDK, besides the classes whose methods are sections. */
static const char *const excused[] = {
    /* The insides of those classes, but for `atomics`. */
    "java/util/concurrent/atomic/*",
    "java/util/concurrent/locks/*",
    /* Who runs a task is no part of the order, and forks.c has rows for the rest. */
    "java/util/concurrent/ForkJoin*",
    "java/util/concurrent/CountedCompleter",
    "java/util/stream/*Task",
    /* What they tell the program is an input; and a replay has threads of its own. */
    "java/lang/Thread",
    "java/lang/Thread$*",
    "java/lang/*VirtualThread*",
    "jdk/internal/vm/*",
    /* A thread's start and end take its monitor too, outside any turn. */
    "java/lang/ThreadGroup",
    /* It is ordered as the program's exit. */
    "java/lang/Shutdown",
    /* The collector writes these, at times that nothing repeats. */
    "*/ref/*",
    /* Caches of reflection and linking, whose contents no program can tell. */
    "java/lang/Class",
    "java/lang/Class$*",
    "java/lang/ClassValue*",
    "java/lang/invoke/*",
    "sun/invoke/*",
    "*/reflect/*",
    /* Class loading takes these too, and cannot wait for a turn that a replay has paused. */
    "java/lang/ClassLoader*",
    "java/lang/Module*",
    "java/net/URLClassLoader*",
    "java/util/jar/JarFile*",
    "java/util/zip/ZipFile*",
    "jdk/internal/jimage/*",
    "jdk/internal/loader/*",
    "jdk/internal/module/*",
    "sun/misc/Launcher*",
    "sun/misc/URLClassPath*",
    /* The access itself, which is ordered where it is called. */
    "*/misc/Unsafe",
};

#define FIELDS(kind, class_glob, is_write)                                                         \
    {                                                                                              \
        TAKT_HOOK_##kind, class_glob,                                                              \
            .code = "iconst_" #is_write " | ldc_site | " INNER "beforeAccess(" OBJECT "IZI)V",     \
            .exit_code = TAKT_ORDER "afterAccess()V", .takes_holder = true, .initialises = true,   \
            .groups = TAKT_GROUP_INNER_ACCESSES                                                    \
    }
#define CALLS(class_glob, call_glob, is_write, group_bits)                                         \
    TAKT_SEEN_ACCESS(class_glob, call_glob,                                                        \
                     "iconst_" #is_write " | " INNER "beforeAccessBy(" OBJECT OBJECT "IZ)V",       \
                     group_bits)
#define UNSAFE_CALLS(call_glob, is_write)                                                          \
    CALLS("*", "jdk/internal/misc/Unsafe." call_glob, is_write, TAKT_GROUP_INNER_ACCESSES)

static const takt_hook rows[] = {
    {TAKT_HOOK_AFTER_LOCK, "*", .code = "ldc_site | " INNER "locked(" OBJECT "I)V",
     .groups = TAKT_GROUP_INNER_ACCESSES},
    FIELDS(VOLATILE_READ, "*", 0),
    FIELDS(VOLATILE_WRITE, "*", 1),
    /* Its two ends read each other's plain fields. */
    FIELDS(PLAIN_READ, SUBSCRIPTION, 0),
    FIELDS(PLAIN_WRITE, SUBSCRIPTION, 1),
    /* It takes a short cut on the thread that subscribed first, and a replay has other threads. */
    {TAKT_HOOK_AFTER_CALL, PUBLISHER, "subscribe(*", "java/lang/Thread.currentThread()*",
     .code = "pop | aconst_null"},
    TAKT_ACCESSES(CALLS, "*", TAKT_GROUP_INNER_ACCESSES),
    TAKT_ACCESSES_THROUGH("jdk/internal/misc/Unsafe", CALLS, "*", TAKT_GROUP_INNER_ACCESSES),
    UNSAFE_CALLS("get*Acquire(*", 0),
    UNSAFE_CALLS("get*Opaque(*", 0),
    UNSAFE_CALLS("put*Volatile(*", 1),
    UNSAFE_CALLS("put*Release(*", 1),
    UNSAFE_CALLS("put*Opaque(*", 1),
    CALLS("*", "java/lang/invoke/VarHandle.getOpaque(*", 0, TAKT_GROUP_INNER_ACCESSES),
    /* It reads the clock every so many look-ups of a path, and class loading makes some. */
    TAKT_MACHINERY("java/io/ExpiringCache", NULL),
    /* Older traces lack this mode of the program's own. */
    TAKT_ACCESS_TO_TARGET("*", "java/lang/invoke/VarHandle.getOpaque(*", 0, TAKT_GROUP_ORDERED),
};

/* One that the JDK has made for itself has no sections, so its insides count. */
static const char *const atomics[] = {
    ATOMIC "Boolean", ATOMIC "Integer", ATOMIC "Long", ATOMIC "*Reference", ATOMIC "*Array",
};

static bool are_ordered, are_atomics_ordered;

void takt_inner_accesses_load(takt_setup *setup) {
    takt_features features = takt_setup_options(setup)->features;
    are_ordered = takt_features_have(features, TAKT_FEATURE_INNER_ACCESSES);
    are_atomics_ordered = takt_features_have(features, TAKT_FEATURE_INNER_ATOMICS);
    if (!are_ordered)
        return;
    takt_jdk_image_locate();
    takt_setup_hooks(setup, rows, TAKT_COUNT(rows));
}

uint32_t takt_inner_access_group_of(const char *class_name) {
    if (are_atomics_ordered && takt_glob_matches_any(atomics, TAKT_COUNT(atomics), class_name))
        return TAKT_GROUP_INNER_ACCESSES;
    return are_ordered && !takt_class_is_recorded_whole(class_name) &&
                   !takt_glob_matches_any(excused, TAKT_COUNT(excused), class_name)
               ? TAKT_GROUP_INNER_ACCESSES
               : 0;
}
