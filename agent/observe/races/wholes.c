#include "agent/observe/races/wholes.h"

#include <string.h>

#include "agent/observe/state/shape.h"
#include "base/glob.h"

enum {
    /* As in an iterator of a view of a set that a map backs. A root is its own. */
    MOST_LINKS = 4
};

/* Only a field that the JDK declares, since a subclass may have any. */
static const takt_field *link_of(const takt_shape *shape) {
    static const char *const links[] = {"sync", "this$0", "map", "m", "al"};
    static const char *const roots[] = {"java.util.concurrent.Phaser", "java.util.*SubList"};
    if (takt_glob_matches_any(roots, TAKT_COUNT(roots), shape->name) &&
        takt_shape_field(shape, "root", strlen("root")))
        return takt_shape_field(shape, "root", strlen("root"));
    for (size_t i = 0; i < TAKT_COUNT(links); i++) {
        const takt_field *field = takt_shape_field(shape, links[i], strlen(links[i]));
        if (field && field->type == 'L' && field->group == TAKT_GROUP_BOOT)
            return field;
    }
    return NULL;
}

jobject takt_whole_of(JNIEnv *jni, jobject object) {
    for (int i = 0; i < MOST_LINKS; i++) {
        const takt_field *link = link_of(takt_shape_base(takt_shape_of(jni, object)));
        jobject whole = link ? takt_field_read(jni, object, link).as.l : NULL;
        if (!whole)
            break;
        object = whole;
    }
    return object;
}

jobject takt_root_completer(JNIEnv *jni, jobject task) {
    jclass type = (*jni)->FindClass(jni, "java/util/concurrent/CountedCompleter");
    jfieldID link =
        (*jni)->GetFieldID(jni, type, "completer", "Ljava/util/concurrent/CountedCompleter;");
    task = (*jni)->NewLocalRef(jni, task);
    for (jobject above; (above = (*jni)->GetObjectField(jni, task, link)); task = above)
        (*jni)->DeleteLocalRef(jni, task);
    return task;
}

const char *takt_unguarded_collection(JNIEnv *jni, jobject object) {
    static const char package[] = "java.util.";
    static const char *const unguarded[] = {
        "ArrayDeque*", "ArrayList*", "EnumMap*", "HashMap*",       "HashSet", "IdentityHashMap*",
        "Linked*",     "*EnumSet*",  "TreeMap*", "PriorityQueue*", "TreeSet", "WeakHashMap*",
    };
    const char *name = takt_shape_of(jni, object)->name;
    return strncmp(name, package, strlen(package)) == 0 &&
                   takt_glob_matches_any(unguarded, TAKT_COUNT(unguarded), name + strlen(package))
               ? name
               : NULL;
}
