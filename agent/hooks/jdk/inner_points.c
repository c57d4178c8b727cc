#include "agent/hooks/jdk/inner_points.h"

#include "base/glob.h"

#define CALL(method) "invokestatic java/lang/Takt." method
#define UTIL "java/util/"

#define INNER(hook_kind, group, ...)                                                               \
    { TAKT_HOOK_##hook_kind, "*", .groups = TAKT_GROUP_INNER_##group, __VA_ARGS__ }
#define OBJECT "Ljava/lang/Object;"
#define ACCESS(hook_kind, method)                                                                  \
    INNER(hook_kind, FIELDS, .methods = TAKT_METHODS_INSTANCE, .takes_holder = true,               \
          .code = "aload_0 | ldc_site | " CALL(method "(" OBJECT "I" OBJECT "I)V"))
#define PASSES_ON                                                                                  \
    .call = "*", .methods = TAKT_METHODS_INSTANCE,                                                 \
    .code = "aload_0 | " CALL("passingOn(Ljava/lang/Object;Ljava/lang/Object;)I"),                 \
    .exit_code = "aload_0 | " CALL("passedOn(ILjava/lang/Object;)V")

static const takt_hook sync_rows[] = {
    TAKT_JDK_FIELD("java/lang/Thread", "taktCallee:Ljava/lang/Object;"),
    TAKT_JDK_FIELD("java/lang/Thread", "taktIsAtPoint:Z"),
    INNER(AROUND_CALL, SYNC, PASSES_ON),
    INNER(BEFORE_LOCK, SYNC, .methods = TAKT_METHODS_INSTANCE,
          .code = "dup | aload_0 | ldc_site | " CALL("locking(" OBJECT OBJECT "I)V")),
    INNER(AFTER_LOCK, SYNC, .code = "ldc_site | " CALL("entered(Ljava/lang/Object;I)V"),
          .methods = TAKT_METHODS_SYNCHRONIZED),
    /* Where a StringBuffer reads another. The rest of this class is too busy to be hooked. */
    {TAKT_HOOK_AROUND_CALL, "java/lang/AbstractStringBuilder", "*(*StringBu*;*)*", PASSES_ON},
    {TAKT_HOOK_AROUND_CALL, "java/lang/AbstractStringBuilder", "*(*CharSequence;*)*", PASSES_ON},
};

static const takt_hook field_rows[] = {
    ACCESS(PLAIN_READ, "reading"),
    ACCESS(PLAIN_WRITE, "writing"),
};

/* A call of a class that is in no list is simply never split. */

/* The JDK sets their fields as it first needs them, or nothing can race on those. */
static const char *const locking[] = {
    "java/lang/StringBuffer",
    UTIL "logging/Logger",
    UTIL "logging/*Handler",
    UTIL "Collections$Synchronized*",
    UTIL "Collections$Unmodifiable*",
    UTIL "Observable",
    UTIL "Properties",
};

/* Their iterators and views do without the monitor. */
static const char *const partly_guarded[] = {UTIL "Hashtable*", UTIL "Vector*", UTIL "Stack"};

static const char *const unguarded[] = {
    UTIL "Abstract*",
    UTIL "ArrayDeque*",
    UTIL "ArrayList*",
    UTIL "BitSet",
    UTIL "*Calendar",
    UTIL "Collections$SetFromMap",
    UTIL "EnumMap*",
    UTIL "*EnumSet*",
    UTIL "HashMap*",
    UTIL "HashSet",
    UTIL "IdentityHashMap*",
    UTIL "Linked*",
    UTIL "PriorityQueue*",
    UTIL "Tree*",
    UTIL "WeakHashMap*",
    UTIL "regex/Matcher",
    "java/text/*Format",
    "java/text/DigitList",
    "scala/collection/mutable/*",
};

#define IS_AMONG(globs, name) takt_glob_matches_any(globs, TAKT_COUNT(globs), name)

uint32_t takt_inner_groups_of(const char *class_name) {
    if (IS_AMONG(partly_guarded, class_name) || IS_AMONG(unguarded, class_name))
        return TAKT_GROUP_INNER_SYNC | TAKT_GROUP_INNER_FIELDS;
    return IS_AMONG(locking, class_name) ? TAKT_GROUP_INNER_SYNC : 0;
}

uint32_t takt_inner_kind_of(const char *class_name) {
    if (IS_AMONG(locking, class_name) || IS_AMONG(partly_guarded, class_name))
        return TAKT_POINT_SYNC;
    return IS_AMONG(unguarded, class_name) ? TAKT_POINT_FIELD : 0;
}

void takt_inner_points_load(takt_setup *setup) {
    takt_setup_hooks(setup, sync_rows, TAKT_COUNT(sync_rows));
    if (takt_control_needs(TAKT_NEEDS_FIELD_POINTS))
        takt_setup_hooks(setup, field_rows, TAKT_COUNT(field_rows));
}
