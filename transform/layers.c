#include "transform/layers.h"

#include "transform/fit.h"

typedef enum layer_kind {
    LAYER_ENTRY,
    LAYER_LOCKED,
    LAYER_GUARD,
    LAYER_RETURN,
    LAYER_AROUND,
    LAYER_OPAQUE,
    LAYER_METER,
} layer_kind;

typedef struct takt_handler {
    bool is_used;
    uint32_t pc;
} takt_handler;

typedef struct takt_layer {
    layer_kind kind;
    const takt_row *row;
    /* For built and unbuilt `this`; NULL while the layer need not see an exception. */
    takt_handler *handlers;
    takt_handler own_handlers[2];
    /* The long that is kept for the way out. */
    uint32_t slot;
    /* How many added locals are set once the layer is entered. */
    uint32_t added_count;
} takt_layer;

typedef struct covered_range {
    uint32_t start;
    uint32_t end;
    const takt_handler *handler;
} covered_range;

static const takt_type saved_type = {TAKT_TYPE_LONG, 0};
static const takt_type unbuilt_this = {TAKT_TYPE_UNBUILT_THIS, 0};

static void add_layer(takt_layers *layers, layer_kind kind, const takt_row *row, bool has_handler) {
    takt_layer *layer = &layers->items[layers->count++];
    *layer = (takt_layer){
        .kind = kind, .row = row, .handlers = has_handler ? layer->own_handlers : NULL};
    layers->has_handlers |= has_handler;
}

static void add_row(takt_layers *layers, const takt_row *row) {
    bool is_synchronized = layers->insertions->code->method.access & TAKT_ACCESS_SYNCHRONIZED;
    if (row->kind == TAKT_HOOK_ENTRY)
        add_layer(layers, LAYER_ENTRY, row, false);
    else if (row->kind == TAKT_HOOK_AFTER_LOCK && is_synchronized)
        add_layer(layers, LAYER_LOCKED, row, false);
    else if (row->kind == TAKT_HOOK_GUARD)
        add_layer(layers, LAYER_GUARD, row, false);
    else if (row->kind == TAKT_HOOK_AROUND)
        add_layer(layers, LAYER_AROUND, row, true);
    else if (row->kind == TAKT_HOOK_RETURN ||
             (row->kind == TAKT_HOOK_AFTER_UNLOCK && is_synchronized))
        add_layer(layers, LAYER_RETURN, row, false);
}

bool takt_layers_begin(takt_layers *layers, const takt_insertions *insertions,
                       takt_assembler *assembler, takt_arena *arena) {
    size_t row_count = insertions->hooks.count;
    *layers = (takt_layers){
        .insertions = insertions,
        .assembler = assembler,
        .items = takt_arena_alloc(arena, row_count + 1, sizeof *layers->items),
        .copies =
            takt_arena_alloc(arena, row_count ? TAKT_MOST_ARGUMENT_SLOTS : 0, sizeof(uint32_t)),
        .unbuilt = takt_argument_at(insertions->frames, 0).tag == TAKT_TYPE_UNBUILT_THIS,
    };
    if (!layers->items || !layers->copies)
        return false;
    for (size_t i = 0; i < row_count; i++)
        add_row(layers, insertions->hooks.rows[i]->row);
    if (insertions->opaque)
        add_layer(layers, LAYER_OPAQUE, NULL, true);
    else if (insertions->meter)
        add_layer(layers, LAYER_METER, NULL, insertions->meter->is_exact);
    if (!insertions->meter || insertions->meter->is_exact ||
        !insertions->meter->charges.handler_count)
        return true;
    layers->has_handlers = true;
    layers->by_unpaid = takt_arena_alloc(
        arena, 2 * (size_t)insertions->meter->charges.handler_count, sizeof(takt_handler));
    return layers->by_unpaid != NULL;
}

void takt_layers_free(takt_layers *layers) {
    takt_buffer_free(&layers->ranges);
}

/* What is written next is inside the first `depth` layers. */
static void cover_within(takt_layers *layers, size_t depth) {
    while (depth && !layers->items[depth - 1].handlers)
        depth--;
    takt_handler *handler = depth ? &layers->items[depth - 1].handlers[layers->unbuilt] : NULL;
    if (handler == layers->cover)
        return;
    covered_range range = {layers->cover_start, takt_assembler_pc(layers->assembler),
                           layers->cover};
    if (layers->cover && range.start < range.end) {
        layers->cover->is_used = true;
        takt_put(&layers->ranges, &range, sizeof range);
    }
    layers->cover = handler;
    layers->cover_start = range.end;
}

/* A method may reuse an argument's slot, and its frames may forget it; a copy is always there.
 * A constructor's `this` changes its type on the way, so it is loaded from where it is. */
static void copy_arguments(takt_layers *layers, const takt_snippet *snippet) {
    for (size_t i = 0; i < snippet->count; i++) {
        if (snippet->operations[i].operand != TAKT_OPERAND_LOCAL)
            continue;
        uint32_t slot = (uint32_t)snippet->operations[i].number;
        takt_type type = takt_argument_at(layers->insertions->frames, slot);
        if (type.tag == TAKT_TYPE_TOP || type.tag == TAKT_TYPE_UNBUILT_THIS || layers->copies[slot])
            continue;
        takt_emit_load(layers->assembler, takt_kind_of_type(type), slot);
        layers->copies[slot] = takt_emit_new_local(layers->assembler, type);
    }
}

static bool keeps_long(const takt_layer *layer) {
    return layer->kind == LAYER_AROUND || layer->kind == LAYER_OPAQUE;
}

/* Leaves the long on the stack. */
static void open_pair(const takt_layers *layers, const takt_layer *layer) {
    if (layer->kind == LAYER_AROUND)
        takt_emit_snippet(layers->assembler, &layer->row->code, NULL);
    else
        takt_counter_call(layers->insertions->opaque, layers->assembler, TAKT_HELPER_SUSPEND);
}

static void close_pair(const takt_layers *layers, const takt_layer *layer) {
    takt_assembler *assembler = layers->assembler;
    takt_emit_load(assembler, TAKT_KIND_LONG, layer->slot);
    if (layer->kind == LAYER_AROUND) {
        takt_emit_snippet(assembler, &layer->row->exit_code, layers->copies);
        takt_assembler_need_stack(assembler, 2 + (uint32_t)layer->row->exit_code.peak);
    } else {
        takt_counter_call(layers->insertions->opaque, assembler, TAKT_HELPER_RESUME);
    }
}

/* Returns from inside the first `depth` layers, of which none is the meter. */
static void return_through(takt_layers *layers, size_t depth) {
    while (depth--) {
        const takt_layer *layer = &layers->items[depth];
        cover_within(layers, depth);
        if (keeps_long(layer))
            close_pair(layers, layer);
        else if (layer->kind == LAYER_RETURN)
            takt_emit_snippet(layers->assembler, &layer->row->code, layers->copies);
    }
}

static void write_guard(takt_layers *layers, size_t depth) {
    takt_assembler *assembler = layers->assembler;
    const takt_row *row = layers->items[depth].row;
    takt_emit_snippet(assembler, &row->code, NULL);
    uint32_t branch = takt_assembler_pc(assembler);
    takt_emit_u16(assembler, TAKT_OP_IFEQ, 0);
    takt_emit_snippet(assembler, &row->exit_code, NULL);
    return_through(layers, depth);
    takt_emit(assembler, TAKT_OP_IRETURN + layers->insertions->code->signature.result);
    takt_patch_u16(&assembler->bytes, branch + 1, takt_assembler_pc(assembler) - branch);
    takt_emit_frame(assembler, &layers->insertions->frames->entry,
                    takt_assembler_added_count(assembler));
}

static void write_locked(const takt_layers *layers, const takt_row *row) {
    if (layers->insertions->code->method.access & TAKT_ACCESS_STATIC)
        takt_emit_own_class(layers->assembler);
    else
        takt_emit_load(layers->assembler, TAKT_KIND_REFERENCE, 0);
    takt_emit_snippet(layers->assembler, &row->code, NULL);
}

static void enter_layer(takt_layers *layers, size_t depth) {
    const takt_insertions *insertions = layers->insertions;
    takt_assembler *assembler = layers->assembler;
    takt_layer *layer = &layers->items[depth];
    if (layer->kind == LAYER_OPAQUE && insertions->cost.count) {
        takt_emit_snippet(assembler, &insertions->cost, NULL);
        takt_counter_call(insertions->opaque, assembler, TAKT_HELPER_SPEND_LONG);
    }
    if (keeps_long(layer)) {
        open_pair(layers, layer);
        layer->slot = takt_emit_new_local(assembler, saved_type);
    } else if (layer->kind == LAYER_ENTRY) {
        takt_emit_snippet(assembler, &layer->row->code, NULL);
    } else if (layer->kind == LAYER_LOCKED) {
        write_locked(layers, layer->row);
    } else if (layer->kind == LAYER_GUARD) {
        write_guard(layers, depth);
    } else if (layer->kind == LAYER_METER) {
        takt_meter_enter(insertions->meter, assembler);
    }
    layer->added_count = takt_assembler_added_count(assembler);
}

void takt_layers_enter(takt_layers *layers) {
    for (size_t i = 0; i < layers->count; i++) {
        const takt_layer *layer = &layers->items[i];
        if (layer->kind == LAYER_RETURN)
            copy_arguments(layers, &layer->row->code);
        else if (layer->kind == LAYER_AROUND)
            copy_arguments(layers, &layer->row->exit_code);
    }
    for (size_t i = 0; i < layers->count; i++) {
        enter_layer(layers, i);
        cover_within(layers, i + 1);
    }
}

void takt_layers_set_stage(takt_layers *layers, takt_stage stage) {
    layers->unbuilt = stage != TAKT_STAGE_BUILT;
    cover_within(layers, layers->count);
}

static takt_handler *handlers_paying(const takt_layers *layers, size_t unpaid) {
    return &layers->by_unpaid[2 * unpaid];
}

void takt_layers_reach(takt_layers *layers, uint32_t index) {
    if (!layers->by_unpaid)
        return;
    const takt_charge *charge = &layers->insertions->meter->charges.at[index];
    if (charge->throws || charge->pays) {
        layers->items[layers->count - 1].handlers =
            charge->throws ? handlers_paying(layers, charge->unpaid) : NULL;
        cover_within(layers, layers->count);
    }
}

void takt_layers_step_out(takt_layers *layers, bool may_throw) {
    for (size_t depth = layers->count; may_throw && depth--;) {
        cover_within(layers, depth);
        if (keeps_long(&layers->items[depth]))
            close_pair(layers, &layers->items[depth]);
    }
    cover_within(layers, 0);
}

void takt_layers_step_in(takt_layers *layers, bool may_throw) {
    layers->unbuilt = false;
    for (size_t depth = 0; may_throw && depth < layers->count; depth++) {
        cover_within(layers, depth);
        if (keeps_long(&layers->items[depth])) {
            open_pair(layers, &layers->items[depth]);
            takt_emit_store(layers->assembler, TAKT_KIND_LONG, layers->items[depth].slot);
        }
    }
    cover_within(layers, layers->count);
}

void takt_layers_return(takt_layers *layers, uint32_t index) {
    const takt_insertions *insertions = layers->insertions;
    size_t depth = layers->count;
    if (insertions->meter) {
        cover_within(layers, --depth);
        takt_meter_pay(insertions->meter, layers->assembler, index);
    }
    return_through(layers, depth);
    takt_emit(layers->assembler, insertions->code->instructions[index].opcode);
    cover_within(layers, layers->count);
}

/* False if no range leads to it. */
static bool begin_handler(takt_layers *layers, const takt_layer *layer, takt_handler *handlers) {
    takt_handler *handler = &handlers[layers->unbuilt];
    if (handler->is_used) {
        handler->pc = takt_assembler_pc(layers->assembler);
        takt_emit_frame(layers->assembler, &layers->handler_frames[layers->unbuilt],
                        layer->added_count);
    }
    return handler->is_used;
}

/* Each handler pushes its constant and jumps to the end of the last. They cannot share more, since
 * C1 compiles no method whose handler is also reached without an exception. */
static bool begin_paying_handlers(takt_layers *layers, const takt_layer *layer) {
    takt_assembler *assembler = layers->assembler;
    uint32_t jumps[TAKT_MOST_UNPAID + 1];
    uint32_t count = 0;
    for (uint32_t unpaid = 0; unpaid < layers->insertions->meter->charges.handler_count; unpaid++) {
        takt_handler *handlers = handlers_paying(layers, unpaid);
        if (count && handlers[layers->unbuilt].is_used)
            takt_emit_u16(assembler, TAKT_OP_GOTO, 0);
        if (begin_handler(layers, layer, handlers)) {
            takt_emit_int(assembler, (int32_t)unpaid);
            jumps[count++] = takt_assembler_pc(assembler);
        }
    }
    for (uint32_t i = 0; i + 1 < count; i++)
        takt_patch_u16(&assembler->bytes, jumps[i] + 1, takt_assembler_pc(assembler) - jumps[i]);
    if (count > 1)
        takt_emit_frame(assembler, &layers->meeting_frames[layers->unbuilt], layer->added_count);
    return count > 0;
}

static void write_handler(takt_layers *layers, size_t depth) {
    takt_assembler *assembler = layers->assembler;
    takt_layer *layer = &layers->items[depth];
    if (layer->kind == LAYER_METER && layers->by_unpaid
            ? !begin_paying_handlers(layers, layer)
            : !begin_handler(layers, layer, layer->own_handlers))
        return;
    cover_within(layers, depth);
    if (keeps_long(layer))
        close_pair(layers, layer);
    else
        takt_meter_unwind(layers->insertions->meter, assembler);
    takt_emit(assembler, TAKT_OP_ATHROW);
    cover_within(layers, 0);
}

void takt_layers_finish(takt_layers *layers) {
    if (!layers->has_handlers)
        return;
    cover_within(layers, 0);
    takt_pool *pool = &layers->assembler->file->pool;
    layers->stack[1] = (takt_type){TAKT_TYPE_INT, 0};
    layers->stack[0] = (takt_type){TAKT_TYPE_OBJECT,
                                   takt_pool_add_class(pool, takt_bytes_of("java/lang/Throwable"))};
    for (uint32_t unbuilt = 0; unbuilt < 2; unbuilt++) {
        layers->unbuilt = unbuilt;
        layers->handler_frames[unbuilt] =
            (takt_frame){.locals = {&unbuilt_this, unbuilt}, .stack = {layers->stack, 1}};
        layers->meeting_frames[unbuilt] =
            (takt_frame){.locals = {&unbuilt_this, unbuilt}, .stack = {layers->stack, 2}};
        for (size_t depth = layers->count; depth--;)
            write_handler(layers, depth);
    }
}

size_t takt_layers_range_count(const takt_layers *layers) {
    return layers->ranges.size / sizeof(covered_range);
}

void takt_layers_write_ranges(const takt_layers *layers, takt_buffer *out) {
    const covered_range *ranges = (const covered_range *)layers->ranges.data;
    for (size_t i = 0; i < takt_layers_range_count(layers); i++) {
        takt_put_u16(out, ranges[i].start);
        takt_put_u16(out, ranges[i].end);
        takt_put_u16(out, ranges[i].handler->pc);
        takt_put_u16(out, 0);
    }
}
