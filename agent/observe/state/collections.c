#include "agent/observe/state/collections.h"

#include <string.h>

#include "agent/observe/state/layouts.h"

enum {
    /* These end a walk through nodes that are linked in a ring, or changing. */
    MOST_NODES = 1 << 20,
    DEEPEST_NODE = 128,
    VECTOR_BITS = 5,
    VECTOR_MASK = 31,
    VECTOR_LEVELS = 6,
};

/* One move of a recipe; see layouts.h. */
typedef struct takt_collection_move {
    char sign; /* 0 for going on, and '>' for an entry */
    const takt_field *fields[3];
    size_t field_count;
} move;

static const takt_field *first_present(const takt_shape *shape, const char **recipe) {
    const takt_field *field = NULL;
    do {
        size_t length = strcspn(*recipe += **recipe == '|', " |>:");
        field = field ? field : takt_shape_field(shape, *recipe, length);
        *recipe += length;
    } while (**recipe == '|');
    return field;
}

/* Returns whether the class has the move's fields. */
static bool read_move(const takt_shape *shape, const char **recipe, move *out) {
    *out = (move){.sign = strchr("<=?*~%#@", **recipe) ? *(*recipe)++ : 0};
    bool is_whole = true;
    for (;; ++*recipe) {
        is_whole &= (out->fields[out->field_count++] = first_present(shape, recipe)) != NULL;
        if (**recipe == '>')
            out->sign = '>';
        else if (**recipe != ':')
            break;
    }
    *recipe += **recipe == ' ';
    return is_whole;
}

const takt_collection *takt_collection_for(const takt_shape *shape, takt_arena *arena) {
    const takt_layout *layout = NULL;
    for (const takt_shape *level = shape; level && !layout; level = level->parent)
        layout = level->group == TAKT_GROUP_APPLICATION ? NULL : takt_layout_of(level->name);
    takt_collection *collection = layout ? takt_arena_alloc(arena, 1, sizeof *collection) : NULL;
    if (!collection)
        return NULL;
    size_t most = 1;
    for (const char *at = layout->recipe; *at; at++)
        most += *at == ' ';
    *collection = (takt_collection){.label = layout->label ? layout->label : shape->label,
                                    .style = layout->style,
                                    .moves = takt_arena_alloc(arena, most, sizeof(move))};
    for (const char *recipe = layout->recipe; collection->moves && *recipe;) {
        move *next = &collection->moves[collection->move_count];
        if (!read_move(takt_shape_base(shape), &recipe, next))
            continue;
        if (next->sign == '@')
            collection->size = next->fields[0];
        else
            collection->move_count++;
    }
    return collection;
}

typedef struct walk {
    JNIEnv *jni;
    takt_element_visitor *visit;
    void *context;
    size_t nodes;
    int depth;
} walk;

static const takt_value no_key;

static bool enter(walk *walker, jobject object);

static bool give(walk *walker, takt_value key, takt_value value) {
    bool goes_on = walker->visit(walker->context, key, value);
    takt_value_release(walker->jni, key);
    takt_value_release(walker->jni, value);
    return goes_on;
}

/* `count` elements from `start` on, around the end if need be. */
static bool give_range(walk *walker, jarray array, int levels, jsize start, jsize count) {
    JNIEnv *jni = walker->jni;
    const takt_shape *shape = array ? takt_shape_of(jni, array) : NULL;
    jsize length = shape && shape->form == TAKT_FORM_ARRAY ? (*jni)->GetArrayLength(jni, array) : 0;
    bool goes_on = true;
    for (jsize i = 0; goes_on && i < count && i < length; i++) {
        jsize index = (jsize)(((int64_t)start + i) % length);
        takt_value element = takt_element_read(jni, array, shape->element_type, index);
        if (levels > 1) {
            goes_on = give_range(walker, element.as.l, levels - 1, 0, INT32_MAX);
            takt_value_release(jni, element);
        } else {
            goes_on = give(walker, no_key, element);
        }
    }
    return goes_on;
}

static bool give_array(walk *walker, jobject object, const move *next, jarray array) {
    JNIEnv *jni = walker->jni;
    jsize start = 0, count = INT32_MAX;
    if (next->field_count > 1)
        count = takt_field_read(jni, object, next->fields[next->field_count - 1]).as.i;
    if (next->field_count > 2 && array) {
        start = takt_field_read(jni, object, next->fields[1]).as.i;
        count = count - start + (count < start ? (*jni)->GetArrayLength(jni, array) : 0);
    }
    return give_range(walker, array, next->fields[0]->dimensions, start, count);
}

static bool is_node(JNIEnv *jni, jobject object) {
    const takt_collection *collection = object ? takt_shape_of(jni, object)->collection : NULL;
    return collection && collection->style == TAKT_STYLE_NODE;
}

/* `sign` is that of the move: 0, '~' or '%'. */
static bool enter_slots(walk *walker, jobjectArray array, char sign) {
    JNIEnv *jni = walker->jni;
    jsize length = array ? (*jni)->GetArrayLength(jni, array) : 0;
    bool goes_on = true;
    for (jsize i = 0; goes_on && i < length; i++) {
        takt_value slot = takt_element_read(jni, array, 'L', i);
        if (!sign || is_node(jni, slot.as.l)) {
            goes_on = enter(walker, slot.as.l);
            takt_value_release(jni, slot);
        } else if (sign == '%' && i + 1 < length) {
            takt_value value = takt_element_read(jni, array, 'L', ++i);
            goes_on = (!slot.as.l && !value.as.l) || give(walker, slot, value);
        } else if (slot.as.l) {
            goes_on = give(walker, no_key, slot);
        }
    }
    return goes_on;
}

/* The path to the focus may be missing from the tree, so an index is looked up from the lowest
 * level that it shares with the focus. */
static bool give_old_vector(walk *walker, jobject vector) {
    JNIEnv *jni = walker->jni;
    int64_t focus = takt_number_at(jni, vector, "focus");
    int64_t end = takt_number_at(jni, vector, "endIndex");
    bool goes_on = true;
    for (int64_t index = takt_number_at(jni, vector, "startIndex"); goes_on && index < end;
         index++) {
        int level = 0;
        while (level + 1 < VECTOR_LEVELS && (index ^ focus) >> (VECTOR_BITS * (level + 1)))
            level++;
        char display[] = "display0";
        display[sizeof display - 2] = (char)('0' + level);
        jobject node = takt_object_at(jni, vector, display);
        for (; level >= 0 && node; level--) {
            jsize slot = index >> (VECTOR_BITS * level) & VECTOR_MASK;
            jobject inner = takt_element_read(jni, node, 'L', slot).as.l;
            (*jni)->DeleteLocalRef(jni, node);
            node = inner;
        }
        goes_on = give(walker, no_key, takt_value_of(node));
    }
    return goes_on;
}

typedef struct gathering {
    JNIEnv *jni;
    takt_buffer elements; /* global references */
} gathering;

static bool gather(void *context, takt_value key, takt_value value) {
    (void)key;
    gathering *gathered = context;
    jobject *place = takt_buffer_extend(&gathered->elements, sizeof(jobject));
    if (place)
        *place = (*gathered->jni)->NewGlobalRef(gathered->jni, value.as.l);
    return place != NULL;
}

static bool enter_backwards(walk *walker, jobject list) {
    JNIEnv *jni = walker->jni;
    gathering gathered = {.jni = jni};
    bool goes_on = !list || takt_collection_walk(jni, list, gather, &gathered);
    for (size_t i = gathered.elements.size / sizeof(jobject); i-- > 0;) {
        jobject element = ((jobject *)gathered.elements.data)[i];
        goes_on = goes_on && walker->visit(walker->context, no_key, takt_value_of(element));
        (*jni)->DeleteGlobalRef(jni, element);
    }
    takt_buffer_free(&gathered.elements);
    return goes_on;
}

/* What the JDK puts where an element is missing, and the first node of a skip list. */
static bool is_absent(JNIEnv *jni, takt_value value) {
    return value.type == 'L' && (!value.as.l || !takt_shape_of(jni, value.as.l)->parent);
}

static bool make_move(walk *walker, jobject object, const move *next) {
    JNIEnv *jni = walker->jni;
    takt_value value = takt_field_read(jni, object, next->fields[0]);
    bool goes_on = true;
    if (next->sign == '=' || (next->sign == '?' && !is_absent(jni, value)))
        return give(walker, no_key, value);
    if (next->sign == '>') {
        takt_value second = takt_field_read(jni, object, next->fields[1]);
        if (!is_absent(jni, value) || !is_absent(jni, second))
            return give(walker, value, second);
        takt_value_release(jni, second);
    } else if (next->sign == '*') {
        goes_on = give_array(walker, object, next, value.as.l);
    } else if (next->sign == '~' || next->sign == '%') {
        goes_on = enter_slots(walker, value.as.l, next->sign);
    } else if (next->sign == '#') {
        goes_on = give_old_vector(walker, object);
    } else if (next->sign == '<') {
        goes_on = enter_backwards(walker, value.as.l);
    } else if (!next->sign) {
        goes_on = enter(walker, value.as.l);
    }
    takt_value_release(jni, value);
    return goes_on;
}

/* Makes all moves but a last that goes on, and returns where that leads, so that a long list takes
 * no stack. */
static jobject make_moves(walk *walker, jobject object, bool *goes_on) {
    JNIEnv *jni = walker->jni;
    const takt_shape *shape = takt_shape_of(jni, object);
    if (shape->form == TAKT_FORM_ARRAY && shape->element_type == 'L')
        *goes_on = enter_slots(walker, object, 0);
    size_t count = shape->collection ? shape->collection->move_count : 0;
    for (size_t i = 0; *goes_on && i < count; i++) {
        const move *next = &shape->collection->moves[i];
        if (i + 1 == count && !next->sign)
            return takt_field_read(jni, object, next->fields[0]).as.l;
        *goes_on = make_move(walker, object, next);
    }
    return NULL;
}

static bool enter(walk *walker, jobject object) {
    JNIEnv *jni = walker->jni;
    if (!object)
        return true;
    if (walker->depth == DEEPEST_NODE || !takt_local_frame(jni))
        return false;
    walker->depth++;
    bool goes_on = true;
    for (jobject node = (*jni)->NewLocalRef(jni, object); node && goes_on;) {
        jobject following = make_moves(walker, node, &goes_on);
        goes_on = goes_on && ++walker->nodes < MOST_NODES;
        bool is_last = (*jni)->IsSameObject(jni, following, node);
        (*jni)->DeleteLocalRef(jni, node);
        node = is_last ? NULL : following;
    }
    walker->depth--;
    (*jni)->PopLocalFrame(jni, NULL);
    return goes_on;
}

bool takt_collection_walk(JNIEnv *jni, jobject object, takt_element_visitor *visit, void *context) {
    walk walker = {.jni = jni, .visit = visit, .context = context};
    if (takt_shape_of(jni, object)->form == TAKT_FORM_ARRAY)
        return give_range(&walker, object, 1, 0, INT32_MAX);
    return enter(&walker, object);
}
