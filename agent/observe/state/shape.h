/* What the reading of objects needs to know of a class, and the reading of fields by their names.
 * Nothing here calls Java, initialises a class or takes a hash.
 *
 * Threads: any that the JVM knows. Memory: a shape is made once, and kept for the JVM's life.
 * Objects come as local references; callers work inside a local frame. */
#ifndef TAKT_AGENT_OBSERVE_STATE_SHAPE_H
#define TAKT_AGENT_OBSERVE_STATE_SHAPE_H

#include <stdatomic.h>

#include "agent/core/part.h"

typedef struct takt_value {
    char type; /* a descriptor's letter, with 'L' for arrays too */
    jvalue as;
} takt_value;

typedef struct takt_field {
    jfieldID id;
    const char *name; /* as its author wrote it */
    char type;
    uint8_t dimensions;
    uint32_t group;    /* of the class that declares it */
    bool is_machinery; /* the compiler's, an actor library's or takt's */
    bool is_enclosing; /* the object in whose method a closure was made */
    bool is_parameter; /* of a case class or a tuple */
    bool is_stash;
    bool is_masked;
} takt_field;

typedef enum takt_form {
    TAKT_FORM_PLAIN,
    TAKT_FORM_ARRAY,
    TAKT_FORM_SINGLETON, /* a Scala object */
    TAKT_FORM_CASE,
    TAKT_FORM_TUPLE,
    TAKT_FORM_RECORD,
    TAKT_FORM_CLOSURE, /* a lambda or an anonymous class */
} takt_form;

typedef enum takt_shape_use {
    TAKT_SHAPE_AS_VALUE,
    TAKT_SHAPE_AS_STATE,     /* its fields are lines of an actor's state */
    TAKT_SHAPE_AS_EXCEPTION, /* only its message is shown */
    TAKT_SHAPE_USE_COUNT,
} takt_shape_use;

typedef struct takt_shape {
    const char *name;
    const char *label; /* the bare class name; for a closure, the method that it was written in */
    uint32_t group;
    takt_form form;
    char element_type;    /* of an array */
    bool wraps_behaviour; /* a library's, with the application's somewhere inside */
    const struct takt_shape *parent;
    takt_field *fields; /* those of its superclasses first */
    size_t field_count;
    size_t parameter_count; /* of a case class's `copy`; SIZE_MAX if it has none */
    jmethodID view;         /* takt.api.Inspectable's, if it has one */
    const struct takt_collection *collection;
    const struct takt_scalar *scalar;
    atomic_bool was_shown[TAKT_SHAPE_USE_COUNT];
    struct takt_shape *older;
} takt_shape;

/* Never NULL: a class that cannot be read has no fields. */
const takt_shape *takt_shape_of(JNIEnv *jni, jobject object);

/* A later run of one JVM may have masks that the earlier ones lacked. */
void takt_shapes_mask(takt_globs masks);

bool takt_class_is_scala(jclass type);

/* Whether the class, or one that it extends, matches. */
bool takt_shape_extends(const takt_shape *shape, const char *glob);

/* The class itself, or the nearest that it extends, that is not the application's. */
const takt_shape *takt_shape_base(const takt_shape *shape);

/* The last field whose name is the first `length` bytes of `name`, or NULL. */
const takt_field *takt_shape_field(const takt_shape *shape, const char *name, size_t length);

takt_value takt_field_read(JNIEnv *jni, jobject object, const takt_field *field);
takt_value takt_element_read(JNIEnv *jni, jarray array, char type, jsize index);

/* Follows fields from `object`, which may be NULL, along a path such as "path.name". A missing
 * field or a null on the way gives a value of type 0, which is all zeros. */
takt_value takt_value_at(JNIEnv *jni, jobject object, const char *path);
jobject takt_object_at(JNIEnv *jni, jobject object, const char *path);
int64_t takt_number_at(JNIEnv *jni, jobject object, const char *path);

static inline takt_value takt_value_of(jobject object) {
    return (takt_value){'L', {.l = object}};
}

static inline void takt_value_release(JNIEnv *jni, takt_value value) {
    if (value.type == 'L')
        (*jni)->DeleteLocalRef(jni, value.as.l);
}

/* False when memory runs out. PopLocalFrame ends it. */
bool takt_local_frame(JNIEnv *jni);

#endif
