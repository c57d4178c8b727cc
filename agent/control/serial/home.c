#include "agent/control/serial/home.h"

#include "agent/jvm/groups.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "base/glob.h"
#include "base/packages.h"

enum {
    DEEPEST_STACK = 64
};

#define IS_AMONG(globs, name) takt_glob_matches_any(globs, TAKT_COUNT(globs), name)

static const char *name_of(JNIEnv *jni, jclass type) {
    return takt_name_text(takt_name_of_class(jni, type));
}

/* A lambda may stand for a reference to anybody's method. */
static takt_callee_kind kind_of_class(JNIEnv *jni, jclass type) {
    static const char *const stateless[] = {
        "java.lang.Object",  "java.lang.Record",    "java.lang.Enum", "java.lang.Number",
        "java.lang.Boolean", "java.lang.Character", "java.lang.Long", "java.lang.Integer",
    };
    static const char *const self_contained[] = {
        "java.util.concurrent.CountDownLatch",          "java.util.concurrent.Semaphore",
        "java.util.concurrent.atomic.AtomicBoolean",    "java.util.concurrent.atomic.AtomicInteger",
        "java.util.concurrent.atomic.AtomicLong",       "java.util.concurrent.atomic.Atomic*Array",
        "java.util.concurrent.atomic.Atomic*Reference", "java.util.concurrent.locks.ReentrantLock",
    };
    const char *name = name_of(jni, type);
    if (IS_AMONG(self_contained, name))
        return TAKT_CALLEE_USES_ITSELF;
    if (IS_AMONG(stateless, name))
        return TAKT_CALLEE_DOES_NO_MORE;
    if (takt_group_of_class(jni, type) != TAKT_GROUP_APPLICATION || *name == '[' ||
        strstr(name, "$$Lambda"))
        return TAKT_CALLEE_IS_FOREIGN;
    return kind_of_class(jni, (*jni)->GetSuperclass(jni, type));
}

takt_callee_kind takt_callee_kind_of(JNIEnv *jni, jobject receiver) {
    return kind_of_class(jni, (*jni)->GetObjectClass(jni, receiver));
}

bool takt_call_leaves_home(const takt_site *site) {
    static const struct {
        const char *owner, *name;
    } harmless[] = {
        {"java/lang/Object", "<init>"},   {"java/lang/Record", "<init>"},
        {"java/lang/Boolean", "valueOf"}, {"java/lang/Integer", "valueOf"},
        {"java/lang/Long", "valueOf"},    {"java/lang/Math", "max"},
        {"java/lang/Math", "min"},        {"java/util/Objects", "requireNonNull"},
    };
    for (size_t i = 0; i < TAKT_COUNT(harmless); i++) {
        if (takt_bytes_are(site->owner, harmless[i].owner) &&
            takt_bytes_are(site->name, harmless[i].name))
            return false;
    }
    return !site->owner.size || takt_internal_name_is_in(site->owner, TAKT_PACKAGES_ALL);
}

bool takt_stack_is_at_home(JNIEnv *jni) {
    jvmtiFrameInfo frames[DEEPEST_STACK];
    jint count = 0;
    if (TAKT_JVMTI(GetStackTrace, NULL, 0, DEEPEST_STACK, frames, &count) || count == DEEPEST_STACK)
        return false;
    static const char *const harmless[] = {"java.lang.Takt*", "java.lang.Thread"};
    bool is_at_home = true;
    for (jint i = 0; i < count && is_at_home; i++) {
        jclass type;
        if (TAKT_JVMTI(GetMethodDeclaringClass, frames[i].method, &type))
            return false;
        is_at_home = takt_group_of_class(jni, type) == TAKT_GROUP_APPLICATION ||
                     IS_AMONG(harmless, name_of(jni, type));
        (*jni)->DeleteLocalRef(jni, type);
    }
    return is_at_home;
}
