#include "agent/observe/state/shape.h"

#include <stdatomic.h>
#include <string.h>

#include "agent/hooks/akka/names/names.h"
#include "agent/jvm/fields.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "agent/observe/state/closures.h"
#include "agent/observe/state/collections.h"
#include "agent/observe/state/scalars.h"
#include "base/glob.h"
#include "base/lock.h"
#include "base/spelling.h"

enum {
    LOCAL_REFERENCES = 64
};

static const takt_shape unreadable = {.name = "?", .label = "?", .group = TAKT_GROUP_BOOT};

static takt_lock lock = TAKT_LOCK(SHAPES); /* held while one is made */
static takt_arena arena;
static takt_shape *newest;

static const char *const machinery_names[] = {
    TAKT_AKKA_PRIVATE_MEMBERS, "bitmap$*", "*bitmap$?", "$init*", "$jacoco*",
};

static const char *const machinery_types[] = {
    TAKT_AKKA_MACHINERY_TYPES,
    "Lorg/slf4j/Logger;",
    "Lscala/concurrent/ExecutionContext*",
};

static const char *const behaviour_wrappers[] = {
    TAKT_AKKA_BEHAVIOUR_WRAPPERS,
    "scala.collection.immutable.$colon$colon",
    "scala.PartialFunction$*",
};

bool takt_local_frame(JNIEnv *jni) {
    return (*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) == 0 || !takt_java_threw(jni);
}

static const char *keep(takt_bytes text) {
    const char *copy = takt_arena_text(&arena, (const char *)text.data, text.size);
    return copy ? copy : "?";
}

static bool matches(const char *glob, const char *text) {
    return takt_glob_matches(glob, text, strlen(text));
}

static void learn_field(const takt_shape *shape, jclass type, takt_field *field) {
    char *name = NULL, *signature = NULL;
    jint modifiers = JVM_ACC_STATIC;
    TAKT_JVMTI(GetFieldModifiers, type, field->id, &modifiers);
    if (!(modifiers & JVM_ACC_STATIC) &&
        !TAKT_JVMTI(GetFieldName, type, field->id, &name, &signature, NULL)) {
        field->name = keep(takt_spelling_of_field(name));
        field->dimensions = (uint8_t)strspn(signature, "[");
        field->type = field->dimensions ? 'L' : signature[0];
        field->group = shape->group;
        field->is_stash = (field->type == 'L' && strcmp(field->name, TAKT_AKKA_STASH) == 0) ||
                          matches(TAKT_AKKA_STASH_TYPE, signature);
        field->is_machinery =
            field->is_stash || (strncmp(name, "takt", 4) == 0 && (modifiers & JVM_ACC_TRANSIENT)) ||
            takt_glob_matches_any(machinery_names, TAKT_COUNT(machinery_names), name) ||
            takt_glob_matches_any(machinery_types, TAKT_COUNT(machinery_types), signature) ||
            (strcmp(name, TAKT_AKKA_SELF) == 0 && matches(TAKT_AKKA_REFERENCE_TYPE, signature));
    }
    takt_jvm_release(name);
    takt_jvm_release(signature);
}

static void learn_fields(takt_shape *shape, jclass type) {
    jint count = 0;
    jfieldID *ids = NULL;
    TAKT_JVMTI(GetClassFields, type, &count, &ids);
    size_t inherited = shape->parent ? shape->parent->field_count : 0;
    shape->fields = takt_arena_alloc(&arena, inherited + (size_t)count + 1, sizeof(takt_field));
    for (size_t i = 0; shape->fields && i < inherited + (size_t)count; i++) {
        takt_field *field = &shape->fields[shape->field_count];
        if (i < inherited) {
            *field = shape->parent->fields[i];
        } else {
            field->id = ids[i - inherited];
            learn_field(shape, type, field);
        }
        shape->field_count += field->name != NULL;
    }
    takt_jvm_release(ids);
}

static void learn_methods(takt_shape *shape, jclass type) {
    jint count = 0;
    jmethodID *methods = NULL;
    size_t defaults = 0;
    bool has_copy = false;
    TAKT_JVMTI(GetClassMethods, type, &count, &methods);
    for (jint i = 0; i < count; i++) {
        char *name = NULL, *descriptor = NULL;
        if (TAKT_JVMTI(GetMethodName, methods[i], &name, &descriptor, NULL))
            continue;
        if (strcmp(name, "productArity") == 0 && shape->form == TAKT_FORM_PLAIN)
            shape->form = matches("scala.Tuple*", shape->name) ? TAKT_FORM_TUPLE : TAKT_FORM_CASE;
        has_copy |= strcmp(name, "copy") == 0;
        defaults += matches("copy$default$?", name) || matches("copy$default$??", name);
        if (strcmp(name, "inspectedState") == 0 && strcmp(descriptor, "()Ljava/lang/Object;") == 0)
            shape->view = methods[i];
        takt_jvm_release(name);
        takt_jvm_release(descriptor);
    }
    takt_jvm_release(methods);
    shape->parameter_count = has_copy ? defaults : SIZE_MAX;
}

static void name_closure(takt_shape *shape, jclass type) {
    takt_closure_source source = takt_closure_source_of(type, shape->name);
    shape->form = TAKT_FORM_CLOSURE;
    takt_bytes method = takt_spelling_of_method(source.method);
    shape->label = method.size ? keep(method) : "";
    const char *captured = source.parameters;
    for (size_t i = 0; i < shape->field_count && *captured; i++) {
        shape->fields[i].name = keep(takt_spelling_of_field(captured));
        captured += strlen(captured) + 1;
    }
}

static bool is_among(const char *name, const char *names) {
    while (*names && strcmp(names, name) != 0)
        names += strlen(names) + 1;
    return *names;
}

/* Without their names, they are the first of the class's own fields. That also suits a specialised
 * tuple, which has its fields twice and uses the later. */
static void mark_parameters(takt_shape *shape) {
    const char *names = takt_case_class_parameters(shape->name);
    bool is_system = matches(TAKT_AKKA_SYSTEM_MESSAGES, shape->name);
    size_t inherited = shape->parent ? shape->parent->field_count : 0;
    size_t left = shape->parameter_count;
    for (size_t i = 0; i < shape->field_count; i++) {
        takt_field *field = &shape->fields[i];
        if (*names)
            field->is_parameter =
                is_among(field->name, names) &&
                takt_shape_field(shape, field->name, strlen(field->name)) == field;
        else
            field->is_parameter = i >= inherited && left > 0 && !field->is_enclosing &&
                                  !(is_system && strcmp(field->name, "next") == 0);
        left -= field->is_parameter;
    }
}

static void mask_fields(takt_shape *shape, takt_globs masks) {
    for (const takt_shape *level = shape; level; level = level->parent)
        for (size_t i = 0; i < level->field_count && i < shape->field_count; i++)
            if (takt_spelling_names_field(masks, level->name, shape->fields[i].name))
                shape->fields[i].is_masked = true;
}

void takt_shapes_mask(takt_globs masks) {
    takt_acquire(&lock);
    for (takt_shape *shape = newest; shape && masks.count; shape = shape->older)
        mask_fields(shape, masks);
    takt_release(&lock);
}

static void settle_fields(takt_shape *shape) {
    static const char *const enclosing[] = {"$outer", "$this", "this", "this$*"};
    bool is_machine = takt_shape_field(shape, "stateFunctions", strlen("stateFunctions"));
    for (size_t i = 0; i < shape->field_count; i++) {
        takt_field *field = &shape->fields[i];
        /* In a value class, `$this` is the value. */
        field->is_enclosing = field->type == 'L' &&
                              takt_glob_matches_any(enclosing, TAKT_COUNT(enclosing), field->name);
        field->is_machinery |= is_machine && strcmp(field->name, "listeners") == 0;
    }
    mask_fields(shape, takt_run_options(takt_run_current())->mask);
}

bool takt_class_is_scala(jclass type) {
    char *file = NULL;
    TAKT_JVMTI(GetSourceFileName, type, &file);
    bool is_scala = file && matches("*.scala", file);
    takt_jvm_release(file);
    return is_scala;
}

static void learn(JNIEnv *jni, takt_shape *shape, jclass type) {
    shape->name = takt_name_text(takt_name_of_class(jni, type));
    shape->label = keep(takt_spelling_of_class(shape->name));
    shape->group = takt_group_of_class(jni, type);
    char *signature = NULL;
    TAKT_JVMTI(GetClassSignature, type, &signature, NULL);
    if (signature && signature[0] == '[') {
        shape->form = TAKT_FORM_ARRAY;
        shape->element_type = signature[1] == '[' ? 'L' : signature[1];
    }
    takt_jvm_release(signature);
    if (shape->form == TAKT_FORM_ARRAY)
        return;

    learn_fields(shape, type);
    shape->view = shape->parent ? shape->parent->view : NULL;
    if (matches("*$", shape->name))
        shape->form = TAKT_FORM_SINGLETON;
    else if (takt_shape_extends(shape, "java.lang.Record"))
        shape->form = TAKT_FORM_RECORD;
    else if (takt_spelling_is_closure(shape->name, takt_class_is_scala(type)))
        name_closure(shape, type);
    if (shape->parent && matches("*$mc*$sp", shape->name)) {
        shape->form = shape->parent->form;
        shape->parameter_count = shape->parent->parameter_count;
    } else if (shape->group != TAKT_GROUP_BOOT) {
        learn_methods(shape, type);
    }
    settle_fields(shape);
    if (shape->form == TAKT_FORM_CASE || shape->form == TAKT_FORM_TUPLE)
        mark_parameters(shape);
    shape->wraps_behaviour =
        takt_glob_matches_any(behaviour_wrappers, TAKT_COUNT(behaviour_wrappers), shape->name);
    shape->scalar = takt_scalar_for(shape);
    shape->collection = takt_collection_for(shape, &arena);
}

static const takt_shape *known_shape(JNIEnv *jni, jclass type) {
    const takt_shape *shape = takt_from_handle((*jni)->GetLongField(jni, type, takt_fields.shape));
    atomic_thread_fence(memory_order_acquire);
    return shape;
}

static const takt_shape *shape_of_class(JNIEnv *jni, jclass type) {
    const takt_shape *known = known_shape(jni, type);
    takt_shape *shape = known ? NULL : takt_arena_alloc(&arena, 1, sizeof *shape);
    if (!shape)
        return known ? known : &unreadable;
    jclass parent = (*jni)->GetSuperclass(jni, type);
    shape->parent = parent ? shape_of_class(jni, parent) : NULL;
    (*jni)->DeleteLocalRef(jni, parent);
    learn(jni, shape, type);
    shape->older = newest;
    newest = shape;
    atomic_thread_fence(memory_order_release);
    (*jni)->SetLongField(jni, type, takt_fields.shape, takt_to_handle(shape));
    return shape;
}

const takt_shape *takt_shape_of(JNIEnv *jni, jobject object) {
    jclass type = (*jni)->GetObjectClass(jni, object);
    const takt_shape *shape = known_shape(jni, type);
    if (!shape) {
        takt_acquire(&lock);
        shape = shape_of_class(jni, type);
        takt_release(&lock);
    }
    (*jni)->DeleteLocalRef(jni, type);
    return shape;
}

bool takt_shape_extends(const takt_shape *shape, const char *glob) {
    while (shape && !matches(glob, shape->name))
        shape = shape->parent;
    return shape != NULL;
}

const takt_field *takt_shape_field(const takt_shape *shape, const char *name, size_t length) {
    for (size_t i = shape->field_count; i-- > 0;) {
        const char *own = shape->fields[i].name;
        if (own[0] == name[0] && strncmp(own, name, length) == 0 && !own[length])
            return &shape->fields[i];
    }
    return NULL;
}

#define EACH_PRIMITIVE(CASE)                                                                       \
    CASE('Z', z, Boolean)                                                                          \
    CASE('B', b, Byte)                                                                             \
    CASE('C', c, Char)                                                                             \
    CASE('S', s, Short)                                                                            \
    CASE('I', i, Int)                                                                              \
    CASE('J', j, Long)                                                                             \
    CASE('F', f, Float)                                                                            \
    CASE('D', d, Double)

#define READ_FIELD(letter, member, Type)                                                           \
    case letter:                                                                                   \
        value.as.member = (*jni)->Get##Type##Field(jni, object, field->id);                        \
        break;

takt_value takt_field_read(JNIEnv *jni, jobject object, const takt_field *field) {
    takt_value value = {field->type, {.j = 0}};
    switch (field->type) {
        EACH_PRIMITIVE(READ_FIELD)
    default:
        value.as.l = (*jni)->GetObjectField(jni, object, field->id);
    }
    return value;
}

#define READ_ELEMENT(letter, member, Type)                                                         \
    case letter:                                                                                   \
        (*jni)->Get##Type##ArrayRegion(jni, array, index, 1, &value.as.member);                    \
        break;

takt_value takt_element_read(JNIEnv *jni, jarray array, char type, jsize index) {
    takt_value value = {type, {.j = 0}};
    switch (type) {
        EACH_PRIMITIVE(READ_ELEMENT)
    default:
        value.as.l = (*jni)->GetObjectArrayElement(jni, array, index);
    }
    takt_java_threw(jni);
    return value;
}

const takt_shape *takt_shape_base(const takt_shape *shape) {
    while (shape->group == TAKT_GROUP_APPLICATION && shape->parent)
        shape = shape->parent;
    return shape;
}

/* Paths name the fields of libraries, which a subclass's own may hide. Scala puts a trait's fields
 * into the subclass, though. */
static const takt_field *field_on_path(const takt_shape *shape, const char *name, size_t length) {
    const takt_field *field = takt_shape_field(takt_shape_base(shape), name, length);
    return field ? field : takt_shape_field(shape, name, length);
}

takt_value takt_value_at(JNIEnv *jni, jobject object, const char *path) {
    size_t length = strcspn(path, ".");
    const takt_field *field =
        object ? field_on_path(takt_shape_of(jni, object), path, length) : NULL;
    takt_value value = field ? takt_field_read(jni, object, field) : (takt_value){0, {.j = 0}};
    if (!path[length])
        return value;
    takt_value rest = takt_value_at(jni, value.type == 'L' ? value.as.l : NULL, path + length + 1);
    takt_value_release(jni, value);
    return rest;
}

jobject takt_object_at(JNIEnv *jni, jobject object, const char *path) {
    takt_value value = takt_value_at(jni, object, path);
    return value.type == 'L' ? value.as.l : NULL;
}

int64_t takt_number_at(JNIEnv *jni, jobject object, const char *path) {
    takt_value value = takt_value_at(jni, object, path);
    takt_value_release(jni, value);
    switch (value.type) {
    case 'Z':
        return value.as.z;
    case 'B':
        return value.as.b;
    case 'S':
        return value.as.s;
    case 'I':
        return value.as.i;
    default:
        return value.type == 'J' ? value.as.j : 0;
    }
}
