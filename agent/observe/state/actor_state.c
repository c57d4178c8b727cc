#include "agent/observe/state/actor_state.h"

#include <string.h>

#include "agent/hooks/akka/names/names.h"
#include "agent/observe/state/collections.h"
#include "agent/observe/state/primitives.h"
#include "agent/observe/state/shown_shapes.h"
#include "base/spelling.h"
#include "base/text.h"
#include "ipc/masker.h"

enum {
    MOST_SEARCHED = 96,
    MOST_HOLDERS = 24,
    MOST_STASHES = 4,
    MOST_CAPTURED = 64,
};

/* The objects whose fields are an actor's state: itself, the closures of its behaviour, and the
 * objects that those were made in. */
typedef struct holders {
    JNIEnv *jni;
    jobject objects[MOST_HOLDERS];
    size_t count;
    const takt_shape *behaviour; /* which gives the name */
    jobject machine;             /* an FSM's current state */
    jobject stashes[MOST_STASHES];
    size_t stash_count;
} holders;

static bool is_holder(const holders *found, jobject object) {
    for (size_t i = 0; i < found->count; i++) {
        if ((*found->jni)->IsSameObject(found->jni, found->objects[i], object))
            return true;
    }
    return false;
}

/* An anonymous actor is a closure too, but the state of the one that made it is not its own. */
static void add_holder(holders *found, jobject object, bool is_actor) {
    const takt_shape *shape = takt_shape_of(found->jni, object);
    if (found->count == MOST_HOLDERS || shape->form == TAKT_FORM_SINGLETON ||
        is_holder(found, object))
        return;
    found->objects[found->count++] = object;
    for (size_t at = 0; at < shape->field_count; at++) {
        const takt_field *field = &shape->fields[at];
        bool leads_on = field->is_enclosing && shape->form == TAKT_FORM_CLOSURE && !is_actor;
        if (!leads_on && !field->is_stash)
            continue;
        jobject inner = takt_field_read(found->jni, object, field).as.l;
        if (inner && leads_on)
            add_holder(found, inner, false);
        else if (inner && found->stash_count < MOST_STASHES)
            found->stashes[found->stash_count++] = inner;
    }
}

/* Not through an interceptor itself: a supervisor keeps the first behaviour, for restarts. */
static jobject inside_interceptors(JNIEnv *jni, jobject behaviour) {
    jobject nested;
    for (int i = 0; i < MOST_SEARCHED &&
                    (nested = takt_object_at(jni, behaviour, TAKT_AKKA_INTERCEPTED_BEHAVIOUR));
         i++)
        behaviour = nested;
    return behaviour;
}

/* Goes through the library's wrappers, to the application's objects. */
static void search_behaviour(holders *found, jobject root) {
    JNIEnv *jni = found->jni;
    jobject queue[MOST_SEARCHED] = {root};
    size_t queued = root != NULL;
    for (size_t next = 0; next < queued; next++) {
        jobject object = queue[next];
        const takt_shape *shape = takt_shape_of(jni, object);
        bool is_array = shape->form == TAKT_FORM_ARRAY && shape->element_type == 'L';
        if (shape->group == TAKT_GROUP_APPLICATION && !is_array) {
            add_holder(found, object, false);
            if (!found->behaviour || (!*found->behaviour->label && *shape->label))
                found->behaviour = shape;
            continue;
        }
        size_t count = is_array                 ? (size_t)(*jni)->GetArrayLength(jni, object)
                       : shape->wraps_behaviour ? shape->field_count
                                                : 0;
        for (size_t i = 0; i < count && i < MOST_SEARCHED && queued < MOST_SEARCHED; i++) {
            if (!is_array && (shape->fields[i].type != 'L' || shape->fields[i].is_machinery))
                continue;
            queue[queued] = is_array ? takt_element_read(jni, object, 'L', (jsize)i).as.l
                                     : takt_field_read(jni, object, &shape->fields[i]).as.l;
            queued += queue[queued] != NULL;
        }
    }
}

/* Returns the actor, or NULL if it has no instance. End the local frame if it returns one. */
static jobject find_holders(JNIEnv *jni, jobject cell, holders *found) {
    *found = (holders){.jni = jni};
    if ((*jni)->PushLocalFrame(jni, 4 * MOST_SEARCHED) != 0) {
        (*jni)->ExceptionClear(jni);
        return NULL;
    }
    jobject actor = takt_object_at(jni, cell, TAKT_AKKA_CELL_ACTOR);
    if (!actor) {
        (*jni)->PopLocalFrame(jni, NULL);
        return NULL;
    }
    const takt_shape *shape = takt_shape_of(jni, actor);
    bool is_typed =
        shape->group == TAKT_GROUP_LIBRARY && strcmp(shape->label, TAKT_AKKA_TYPED_ADAPTER) == 0;
    jobject root =
        is_typed ? inside_interceptors(jni, takt_object_at(jni, actor, TAKT_AKKA_ADAPTER_BEHAVIOUR))
                 : takt_object_at(jni, cell, TAKT_AKKA_CELL_BEHAVIOUR);
    if (!is_typed) {
        add_holder(found, actor, true);
        found->machine = takt_object_at(jni, actor, TAKT_AKKA_FSM_STATE_NAME);
    }
    search_behaviour(found, root);
    if (!found->behaviour)
        found->behaviour = is_typed && root ? takt_shape_of(jni, root) : shape;
    return actor;
}

static bool is_masked(const char *name) {
    return takt_spelling_names_field(takt_run_options(takt_run_current())->mask, "", name);
}

static void put_behaviour(takt_buffer *text, const holders *found) {
    JNIEnv *jni = found->jni;
    takt_bytes host = takt_spelling_of_class(found->behaviour->name);
    takt_buffer_append_text(text, "behaviour: ");
    if (found->machine && is_masked("stateName")) {
        takt_buffer_append_text(text, TAKT_MASKED);
    } else if (found->machine &&
               strcmp(takt_shape_of(jni, found->machine)->name, "java.lang.String") == 0) {
        takt_string_render(jni, text, found->machine, 0);
    } else if (found->machine) {
        takt_render(jni, text, takt_value_of(found->machine));
    } else if (*found->behaviour->label) {
        takt_text_append_terminal(text, found->behaviour->label);
    } else {
        takt_buffer name = {0};
        takt_buffer_append(&name, host.data, host.size);
        takt_text_append_terminal(text, takt_buffer_text(&name));
        takt_buffer_free(&name);
    }
}

/* The handlers of one behaviour often capture the same values. */
typedef struct captured_names {
    const char *names[MOST_CAPTURED];
    size_t count;
} captured_names;

static bool is_new_name(captured_names *seen, const char *name) {
    for (size_t i = 0; i < seen->count; i++) {
        if (strcmp(seen->names[i], name) == 0)
            return false;
    }
    if (seen->count < MOST_CAPTURED)
        seen->names[seen->count++] = name;
    return true;
}

static void put_fields(takt_buffer *text, const holders *found, size_t limit) {
    JNIEnv *jni = found->jni;
    captured_names seen;
    seen.count = 0;
    for (size_t i = 0; i < found->count; i++) {
        const takt_shape *shape = takt_shape_of(jni, found->objects[i]);
        takt_shape_show(shape, TAKT_SHAPE_AS_STATE);
        for (size_t index = 0; index < shape->field_count && text->size < limit; index++) {
            const takt_field *field = &shape->fields[index];
            if (!takt_field_is_shown(shape, field))
                continue;
            takt_value value = takt_field_read(jni, found->objects[i], field);
            if (shape->form != TAKT_FORM_CLOSURE ||
                (!(value.type == 'L' && is_holder(found, value.as.l)) &&
                 is_new_name(&seen, field->name)))
                takt_render_line(jni, text, field, value);
            takt_value_release(jni, value);
        }
    }
}

static void put_named(JNIEnv *jni, takt_buffer *text, const char *name, takt_value value) {
    takt_field field = {.name = name, .is_masked = is_masked(name)};
    takt_render_line(jni, text, &field, value);
}

typedef struct view_lines {
    JNIEnv *jni;
    takt_buffer *text;
    size_t limit;
} view_lines;

static bool put_entry(void *context, takt_value key, takt_value value) {
    view_lines *lines = context;
    takt_buffer name = {0};
    takt_render(lines->jni, &name, key);
    bool is_quoted = name.size > 1 && name.data[name.size - 1] == '"';
    name.size -= is_quoted;
    put_named(lines->jni, lines->text, takt_buffer_text(&name) + (is_quoted && !name.failed),
              value);
    takt_buffer_free(&name);
    return lines->text->size < lines->limit;
}

/* Returns whether one of the holders has a view. */
static bool put_view(takt_thread *thread, takt_buffer *text, const holders *found, size_t limit) {
    JNIEnv *jni = found->jni;
    size_t i = 0;
    while (i < found->count && !takt_shape_of(jni, found->objects[i])->view)
        i++;
    if (i == found->count)
        return false;
    takt_thread_hide(thread);
    jobject view = (*jni)->CallObjectMethod(jni, found->objects[i],
                                            takt_shape_of(jni, found->objects[i])->view);
    jthrowable thrown = (*jni)->ExceptionOccurred(jni);
    (*jni)->ExceptionClear(jni);
    takt_thread_unhide(thread);

    const takt_shape *shape = view && !thrown ? takt_shape_of(jni, view) : NULL;
    takt_collection_style style = shape && shape->collection ? shape->collection->style : 0;
    if (shape)
        takt_shape_show(shape, TAKT_SHAPE_AS_STATE);
    if (style == TAKT_STYLE_SCALA_MAP || style == TAKT_STYLE_JAVA_MAP)
        takt_collection_walk(jni, view, put_entry, &(view_lines){jni, text, limit});
    else if (!shape || !takt_render_fields(jni, text, view))
        put_named(jni, text, thrown ? "thrownByView" : "state",
                  takt_value_of(thrown ? thrown : view));
    return true;
}

typedef struct stash_walk {
    takt_letter_visitor *visit;
    void *context;
} stash_walk;

static bool visit_stashed(void *context, takt_value key, takt_value value) {
    (void)key;
    const stash_walk *walk = context;
    return walk->visit(walk->context, value.as.l);
}

static bool walk_stashes(const holders *found, takt_letter_visitor *visit, void *context) {
    bool goes_on = true;
    for (size_t i = 0; i < found->stash_count && goes_on; i++) {
        bool is_repeat = false;
        for (size_t j = 0; j < i; j++)
            is_repeat |=
                (*found->jni)->IsSameObject(found->jni, found->stashes[i], found->stashes[j]);
        goes_on = is_repeat || takt_collection_walk(found->jni, found->stashes[i], visit_stashed,
                                                    &(stash_walk){visit, context});
    }
    return goes_on;
}

typedef struct stash_line {
    JNIEnv *jni;
    takt_buffer *text;
    size_t start;
    size_t count;
} stash_line;

static bool put_stashed(void *context, jobject envelope) {
    stash_line *line = context;
    if (line->count == TAKT_MOST_ELEMENTS || line->text->size - line->start > TAKT_LONGEST_VALUE)
        return false;
    takt_buffer_append_text(line->text, line->count++ ? ", " : "\nstash: [");
    takt_render(line->jni, line->text, takt_value_of(envelope));
    return true;
}

bool takt_actor_state_render(takt_thread *thread, takt_buffer *text, jobject cell, bool may_call) {
    JNIEnv *jni = thread->jni;
    holders found;
    jobject actor = find_holders(jni, cell, &found);
    if (!actor) {
        takt_buffer_append_text(text, "behaviour: (not running)");
        return false;
    }
    size_t limit = text->size + TAKT_LONGEST_STATE;
    put_behaviour(text, &found);
    if (!may_call || !put_view(thread, text, &found, limit)) {
        if (found.machine) {
            put_named(jni, text, "stateName", takt_value_of(found.machine));
            put_named(jni, text, "stateData", takt_value_at(jni, actor, TAKT_AKKA_FSM_STATE_DATA));
        }
        put_fields(text, &found, limit);
    }
    stash_line line = {jni, text, text->size, 0};
    bool is_whole = walk_stashes(&found, put_stashed, &line);
    if (line.count)
        takt_buffer_append_text(text, is_whole ? "]" : ", ...]");
    (*jni)->PopLocalFrame(jni, NULL);
    return true;
}

void takt_actor_stash_walk(JNIEnv *jni, jobject cell, takt_letter_visitor *visit, void *context) {
    holders found;
    if (!find_holders(jni, cell, &found))
        return;
    walk_stashes(&found, visit, context);
    (*jni)->PopLocalFrame(jni, NULL);
}
