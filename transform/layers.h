/* The code that goes round a method's body: its hooks in table order, then opacity or counting.
 *
 * Each layer may do something on entry, before each return, and when an exception passes. The
 * last needs a catch-all handler, which is written after the body and is itself covered by the
 * handler of the next layer out. The method's own handlers come first in the table, and win.
 * Memory: lives in the arena given to takt_layers_begin; takt_layers_free releases the rest. */
#ifndef TAKT_TRANSFORM_LAYERS_H
#define TAKT_TRANSFORM_LAYERS_H

#include "transform/constructor.h"
#include "transform/meter.h"
#include "transform/selection.h"

/* All that is to be inserted into one method. */
typedef struct takt_insertions {
    const takt_code *code;
    const takt_frames *frames;
    takt_method_rows hooks;
    /* NULL unless the method is counted. */
    takt_meter *meter;
    /* NULL unless the method is opaque; `cost` may then be empty. */
    takt_counter *opaque;
    takt_snippet cost;
} takt_insertions;

typedef struct takt_layers {
    const takt_insertions *insertions;
    takt_assembler *assembler;
    struct takt_layer *items;
    size_t count;
    bool has_handlers;
    /* A sampled method's handlers, a pair for each constant that it may owe; or NULL. */
    struct takt_handler *by_unpaid;
    /* Where the arguments that are loaded on the way out were kept; see takt_emit_snippet. */
    uint32_t *copies;
    /* Whether `this` is unbuilt in the code being written. */
    bool unbuilt;
    /* The handler that covers the code being written, and since where. */
    struct takt_handler *cover;
    uint32_t cover_start;
    takt_buffer ranges;
    /* The frames of handlers, for built and unbuilt `this`. */
    takt_type stack[2];
    takt_frame handler_frames[2];
    /* The same with an int on top, where the handlers of sampled code meet. */
    takt_frame meeting_frames[2];
} takt_layers;

/* False when memory runs out. `layers` must then stay where it is. */
bool takt_layers_begin(takt_layers *layers, const takt_insertions *insertions,
                       takt_assembler *assembler, takt_arena *arena);
void takt_layers_free(takt_layers *layers);

void takt_layers_enter(takt_layers *layers);

/* In a constructor with handlers, says which part of it follows. */
void takt_layers_set_stage(takt_layers *layers, takt_stage stage);

/* Says that instruction `index` follows, which may change the meter's handler. */
void takt_layers_reach(takt_layers *layers, uint32_t index);

/* These go round the call of `super` or `this`, leaving it uncovered. If it may throw, every
 * layer that must see an exception is left before the call and entered again after it. */
void takt_layers_step_out(takt_layers *layers, bool may_throw);
void takt_layers_step_in(takt_layers *layers, bool may_throw);

/* Writes return instruction `index` and all that precedes it. */
void takt_layers_return(takt_layers *layers, uint32_t index);

/* Writes the handlers, after the body. */
void takt_layers_finish(takt_layers *layers);

size_t takt_layers_range_count(const takt_layers *layers);

/* Appends the handlers' rows of the exception table. */
void takt_layers_write_ranges(const takt_layers *layers, takt_buffer *out);

#endif
