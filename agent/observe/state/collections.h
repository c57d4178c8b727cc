/* Goes through Scala's and Java's collections, and the queues of mailboxes, by their fields alone.
 * One that another thread is changing gives some mixture of its states.
 *
 * Threads: any that the JVM knows. */
#ifndef TAKT_AGENT_OBSERVE_STATE_COLLECTIONS_H
#define TAKT_AGENT_OBSERVE_STATE_COLLECTIONS_H

#include "agent/observe/state/shape.h"

typedef enum takt_collection_style {
    TAKT_STYLE_NODE, /* a part of some collection */
    TAKT_STYLE_SCALA,
    TAKT_STYLE_SCALA_MAP,
    TAKT_STYLE_JAVA,
    TAKT_STYLE_JAVA_MAP,
} takt_collection_style;

typedef struct takt_collection {
    const char *label; /* such as List */
    takt_collection_style style;
    const takt_field *size; /* or NULL */
    struct takt_collection_move *moves;
    size_t move_count;
} takt_collection;

/* NULL unless the class is a collection that is known here. */
const takt_collection *takt_collection_for(const takt_shape *shape, takt_arena *arena);

/* Is given each element, with a `key` of type 0, or each entry. Both are valid until it returns.
 * False ends the walk. */
typedef bool takt_element_visitor(void *context, takt_value key, takt_value value);

/* `object` is a collection or an array. Returns whether it came to the end. */
bool takt_collection_walk(JNIEnv *jni, jobject object, takt_element_visitor *visit, void *context);

#endif
