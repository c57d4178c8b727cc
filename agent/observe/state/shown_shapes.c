#include "agent/observe/state/shown_shapes.h"

#include "agent/observe/state/render.h"
#include "base/lock.h"
#include "base/text.h"
#include "ipc/masker.h"

static takt_lock lock = TAKT_LOCK(SHOWN_SHAPES); /* no other is taken inside it */
static takt_text_numbering texts;

static void spell(const takt_shape *shape, takt_shape_use use, takt_buffer *text) {
    takt_text_append_terminal(text, use == TAKT_SHAPE_AS_STATE       ? TAKT_LABEL_OF_STATE
                                    : shape->form == TAKT_FORM_TUPLE ? TAKT_LABEL_OF_TUPLE
                                                                     : shape->label);
    takt_buffer_append_text(text, "\n");
    for (const takt_shape *level = shape; level->parent; level = level->parent) {
        takt_text_append_terminal(text, level->name);
        takt_buffer_append_text(text, ";");
    }
    takt_buffer_append_text(text, use == TAKT_SHAPE_AS_EXCEPTION ? "\ndetailMessage;" : "\n");
    for (size_t i = 0; use != TAKT_SHAPE_AS_EXCEPTION && i < shape->field_count; i++) {
        if (!takt_field_is_shown(shape, &shape->fields[i]))
            continue;
        takt_text_append_terminal(text, shape->fields[i].name);
        takt_buffer_append_text(text, ";");
    }
}

static void store(takt_run *run, const char *text) {
    if (takt_run_options(run)->state)
        takt_trace_writer_shape(takt_run_writer(run), text);
}

void takt_shape_show(const takt_shape *shape, takt_shape_use use) {
    if (!shape->parent || atomic_load_explicit(&shape->was_shown[use], memory_order_acquire))
        return;
    takt_buffer text = {0};
    spell(shape, use, &text);
    takt_acquire(&lock);
    bool is_kept =
        !text.failed && takt_text_numbering_add(&texts, takt_buffer_text(&text), text.size);
    takt_release(&lock);
    if (is_kept)
        store(takt_run_current(), takt_buffer_text(&text));
    ((takt_shape *)shape)->was_shown[use] = is_kept;
    takt_buffer_free(&text);
}

const char *takt_shown_shape(uint32_t number) {
    takt_acquire(&lock);
    const char *text = number <= takt_text_numbering_count(&texts)
                           ? (const char *)takt_text_numbering_at(&texts, number).data
                           : NULL;
    takt_release(&lock);
    return text;
}

void takt_shown_shapes_store(takt_run *run) {
    const char *text;
    for (uint32_t number = 1; (text = takt_shown_shape(number)); number++)
        store(run, text);
}
