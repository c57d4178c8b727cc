#include "agent/observe/state/render.h"

#include "agent/observe/state/collections.h"
#include "agent/observe/state/primitives.h"
#include "agent/observe/state/scalars.h"
#include "agent/observe/state/shown_shapes.h"
#include "base/text.h"
#include "ipc/masker.h"

static void put(takt_renderer *out, const char *text) {
    takt_buffer_append_text(out->text, text);
}

static void put_name(takt_renderer *out, const char *name) {
    takt_text_append_terminal(out->text, name);
}

static bool is_full(const takt_renderer *out) {
    return out->text->size >= out->limit;
}

typedef struct listing {
    takt_renderer *out;
    takt_collection_style style;
    size_t count;
} listing;

static bool put_element(void *context, takt_value key, takt_value value) {
    listing *list = context;
    takt_renderer *out = list->out;
    if (list->count == TAKT_MOST_ELEMENTS || is_full(out))
        return false;
    put(out, list->count++ ? ", " : "");
    bool is_map = list->style == TAKT_STYLE_SCALA_MAP || list->style == TAKT_STYLE_JAVA_MAP;
    /* Some maps keep tuples, and some sets are the keys of a map. */
    if (is_map && !key.type && value.type == 'L') {
        takt_value first = takt_value_at(out->jni, value.as.l, "_1");
        takt_value second = takt_value_at(out->jni, value.as.l, "_2");
        takt_render_inner(out, first.type ? first : value);
        put(out, " -> ");
        takt_render_inner(out, second);
        takt_value_release(out->jni, first);
        takt_value_release(out->jni, second);
        return true;
    }
    takt_render_inner(out, key.type ? key : value);
    if (is_map) {
        put(out, list->style == TAKT_STYLE_SCALA_MAP ? " -> " : "=");
        takt_render_inner(out, value);
    }
    return true;
}

static void put_collection(takt_renderer *out, jobject object, const takt_shape *shape) {
    static const char *const brackets[][2] = {
        [TAKT_STYLE_NODE] = {"[", "]"},      [TAKT_STYLE_SCALA] = {"(", ")"},
        [TAKT_STYLE_SCALA_MAP] = {"(", ")"}, [TAKT_STYLE_JAVA] = {"[", "]"},
        [TAKT_STYLE_JAVA_MAP] = {"{", "}"},
    };
    JNIEnv *jni = out->jni;
    const takt_collection *collection = shape->collection;
    listing list = {out, collection ? collection->style : TAKT_STYLE_JAVA, 0};
    if (list.style == TAKT_STYLE_SCALA || list.style == TAKT_STYLE_SCALA_MAP)
        put_name(out, collection->label);
    put(out, brackets[list.style][0]);
    if (!takt_collection_walk(jni, object, put_element, &list)) {
        put(out, list.count ? ", ..." : "...");
        if (!collection)
            takt_buffer_printf(out->text, " %d in all", (*jni)->GetArrayLength(jni, object));
        else if (collection->size)
            takt_buffer_printf(out->text, " %d in all",
                               takt_field_read(jni, object, collection->size).as.i);
    }
    put(out, brackets[list.style][1]);
}

static void put_field(takt_renderer *out, const takt_field *field, takt_value value) {
    if (field->is_masked)
        put(out, TAKT_MASKED);
    else
        takt_render_inner(out, value);
}

bool takt_field_is_shown(const takt_shape *shape, const takt_field *field) {
    if (shape->form == TAKT_FORM_CASE || shape->form == TAKT_FORM_TUPLE)
        return field->is_parameter;
    return !field->is_machinery && !field->is_enclosing && field->group == shape->group;
}

static void put_fields(takt_renderer *out, jobject object, const takt_shape *shape) {
    bool is_record = shape->form == TAKT_FORM_RECORD;
    bool has_names = shape->form != TAKT_FORM_CASE && shape->form != TAKT_FORM_TUPLE;
    takt_shape_show(shape, TAKT_SHAPE_AS_VALUE);
    if (shape->form != TAKT_FORM_TUPLE)
        put_name(out, shape->label);
    size_t count = 0;
    put(out, is_record ? "[" : "(");
    for (size_t i = 0; i < shape->field_count; i++) {
        const takt_field *field = &shape->fields[i];
        if (!takt_field_is_shown(shape, field))
            continue;
        put(out, count++ ? ", " : "");
        if (is_full(out)) {
            put(out, "...");
            break;
        }
        if (has_names) {
            put_name(out, field->name);
            put(out, is_record ? "=" : " = ");
        }
        takt_value value = takt_field_read(out->jni, object, field);
        put_field(out, field, value);
        takt_value_release(out->jni, value);
    }
    put(out, is_record ? "]" : ")");
}

/* The insides of any other class of the JDK or the libraries would be noise, and lead everywhere.
 */
static bool has_meaningful_fields(const takt_shape *shape) {
    return shape->form == TAKT_FORM_CASE || shape->form == TAKT_FORM_TUPLE ||
           shape->form == TAKT_FORM_RECORD ||
           (shape->form == TAKT_FORM_PLAIN && shape->group == TAKT_GROUP_APPLICATION);
}

static void put_object(takt_renderer *out, jobject object, const takt_shape *shape) {
    if (shape->scalar) {
        takt_scalar_render(out, object, shape);
    } else if (shape->collection || shape->form == TAKT_FORM_ARRAY) {
        put_collection(out, object, shape);
    } else if (shape->form == TAKT_FORM_SINGLETON) {
        put_name(out, shape->label);
    } else if (has_meaningful_fields(shape)) {
        put_fields(out, object, shape);
    } else {
        put(out, shape->form != TAKT_FORM_CLOSURE ? "<"
                 : *shape->label                  ? "<closure in "
                                                  : "<closure");
        put_name(out, shape->label);
        put(out, ">");
    }
}

void takt_render_inner(takt_renderer *out, takt_value value) {
    JNIEnv *jni = out->jni;
    jobject object = value.type == 'L' ? value.as.l : NULL;
    if (!object) {
        takt_primitive_render(out->text, value);
        return;
    }
    const takt_shape *shape = takt_shape_of(jni, object);
    if (shape->scalar && shape->scalar->is_leaf) {
        takt_scalar_render(out, object, shape);
        return;
    }
    for (int i = 0; i < out->depth; i++) {
        if ((*jni)->IsSameObject(jni, out->enclosing[i], object)) {
            put(out, "<cycle>");
            return;
        }
    }
    if (out->depth == TAKT_DEEPEST_VALUE || !takt_local_frame(jni)) {
        put(out, "...");
        return;
    }
    out->enclosing[out->depth++] = object;
    put_object(out, object, shape);
    out->depth--;
    (*jni)->PopLocalFrame(jni, NULL);
}

static takt_renderer renderer_for(JNIEnv *jni, takt_buffer *text) {
    return (takt_renderer){.jni = jni, .text = text, .limit = text->size + TAKT_LONGEST_VALUE};
}

void takt_render(JNIEnv *jni, takt_buffer *text, takt_value value) {
    takt_renderer out = renderer_for(jni, text);
    takt_render_inner(&out, value);
}

void takt_render_line(JNIEnv *jni, takt_buffer *text, const takt_field *field, takt_value value) {
    takt_renderer out = renderer_for(jni, text);
    put(&out, "\n");
    put_name(&out, field->name);
    put(&out, " = ");
    put_field(&out, field, value);
}

bool takt_render_fields(JNIEnv *jni, takt_buffer *text, jobject object) {
    const takt_shape *shape = object ? takt_shape_of(jni, object) : NULL;
    if (!shape || shape->scalar || shape->collection || !has_meaningful_fields(shape))
        return false;
    for (size_t i = 0; i < shape->field_count; i++) {
        const takt_field *field = &shape->fields[i];
        if (!takt_field_is_shown(shape, field))
            continue;
        takt_value value = takt_field_read(jni, object, field);
        takt_render_line(jni, text, field, value);
        takt_value_release(jni, value);
    }
    return true;
}

void takt_render_message(JNIEnv *jni, takt_buffer *text, jobject message) {
    takt_render(jni, text, takt_value_of(message));
    takt_render_fields(jni, text, message);
}
