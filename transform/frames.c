#include "transform/frames.h"

#include "transform/writer.h"

enum {
    FIRST_VERSION_WITH_FRAMES = 50,
    /* Frames times locals: bounds the memory that a hostile table can claim. */
    MOST_ITEMS = 1 << 24,

    SHORT_DELTAS = 64,
    FIRST_RESERVED = 128,
    ONE_STACK_ITEM = 247,
    /* Up to three below it drop locals, and up to three above it add some. */
    SAME_LOCALS = 251,
    MOST_CHANGED = 3,
    FULL_FRAME = 255,
};

static const char attribute_name[] = "StackMapTable";

takt_type takt_type_of_kind(takt_kind kind, uint16_t descriptor_offset) {
    static const uint16_t tags[] = {TAKT_TYPE_INT,    TAKT_TYPE_LONG,     TAKT_TYPE_FLOAT,
                                    TAKT_TYPE_DOUBLE, TAKT_TYPE_ARGUMENT, TAKT_TYPE_TOP};
    return (takt_type){tags[kind], kind == TAKT_KIND_REFERENCE ? descriptor_offset : 0};
}

takt_kind takt_kind_of_type(takt_type type) {
    static const takt_kind kinds[] = {TAKT_KIND_VOID, TAKT_KIND_INT, TAKT_KIND_FLOAT,
                                      TAKT_KIND_DOUBLE, TAKT_KIND_LONG};
    return type.tag < TAKT_COUNT(kinds) ? kinds[type.tag] : TAKT_KIND_REFERENCE;
}

static bool has_unbuilt(takt_types types) {
    for (uint32_t i = 0; i < types.count; i++) {
        if (types.items[i].tag == TAKT_TYPE_UNBUILT || types.items[i].tag == TAKT_TYPE_UNBUILT_THIS)
            return true;
    }
    return false;
}

bool takt_frame_has_unbuilt(const takt_frame *frame) {
    return has_unbuilt(frame->locals) || has_unbuilt(frame->stack);
}

static uint32_t slots_of(takt_types types) {
    uint32_t slots = 0;
    for (uint32_t i = 0; i < types.count; i++)
        slots += takt_type_slots(types.items[i]);
    return slots;
}

/* Reading */

typedef struct frame_reader {
    takt_reader bytes;
    const takt_code *code;
    takt_arena *arena;
    bool out_of_memory;
} frame_reader;

static takt_type read_type(frame_reader *reader) {
    takt_type type = {.tag = takt_read_u8(&reader->bytes)};
    if (type.tag >= TAKT_TYPE_OBJECT)
        type.detail = takt_read_u16(&reader->bytes);
    if (type.tag == TAKT_TYPE_UNBUILT && takt_code_begins_at(reader->code, type.detail))
        type.detail = reader->code->index_at[type.detail];
    else if (type.tag >= TAKT_TYPE_UNBUILT)
        takt_reader_fail(&reader->bytes);
    return type;
}

/* `first`, followed by `count` types from the table. */
static takt_types read_types(frame_reader *reader, takt_types first, uint32_t count) {
    if (count > reader->bytes.left)
        takt_reader_fail(&reader->bytes);
    if (count == 0 || reader->bytes.failed)
        return first;
    takt_type *items = takt_arena_alloc(reader->arena, first.count + count, sizeof *items);
    if (!items) {
        reader->out_of_memory = true;
        takt_reader_fail(&reader->bytes);
        return first;
    }
    if (first.count)
        memcpy(items, first.items, first.count * sizeof *items);
    for (uint32_t i = 0; i < count; i++)
        items[first.count + i] = read_type(reader);
    return (takt_types){items, first.count + count};
}

/* `frame` comes with the locals of the one before it. Returns its offset delta. */
static uint32_t read_frame(frame_reader *reader, takt_frame *frame) {
    const takt_types none = {0};
    uint32_t form = takt_read_u8(&reader->bytes);
    if (form < FIRST_RESERVED) {
        frame->stack = read_types(reader, none, form / SHORT_DELTAS);
        return form % SHORT_DELTAS;
    }
    uint32_t delta = takt_read_u16(&reader->bytes);
    if (form == ONE_STACK_ITEM) {
        frame->stack = read_types(reader, none, 1);
    } else if (form == FULL_FRAME) {
        frame->locals = read_types(reader, none, takt_read_u16(&reader->bytes));
        frame->stack = read_types(reader, none, takt_read_u16(&reader->bytes));
    } else if (form >= SAME_LOCALS) {
        frame->locals = read_types(reader, frame->locals, form - SAME_LOCALS);
    } else if (form > ONE_STACK_ITEM && SAME_LOCALS - form <= frame->locals.count) {
        frame->locals.count -= SAME_LOCALS - form;
    } else {
        takt_reader_fail(&reader->bytes);
    }
    if (form > SAME_LOCALS && slots_of(frame->locals) > reader->code->max_locals)
        takt_reader_fail(&reader->bytes);
    return delta;
}

static takt_error read_table(takt_frames *frames, frame_reader *reader) {
    const takt_code *code = reader->code;
    uint32_t count = takt_read_u16(&reader->bytes);
    if ((uint64_t)count * code->max_locals > MOST_ITEMS)
        return takt_error_new("its stack map describes over %d locals in all", MOST_ITEMS);
    takt_frame *all = takt_arena_alloc(reader->arena, count, sizeof *all);
    if (!all)
        return takt_error_no_memory();
    int64_t pc = -1;
    for (uint32_t i = 0; i < count; i++) {
        all[i].locals = i ? all[i - 1].locals : frames->entry.locals;
        pc += read_frame(reader, &all[i]) + 1;
        if (reader->out_of_memory)
            return takt_error_no_memory();
        if (reader->bytes.failed || !takt_code_begins_at(code, pc))
            return takt_error_new("stack map frame %u is malformed", i);
        frames->at[code->index_at[pc]] = &all[i];
    }
    return TAKT_OK;
}

static takt_types list_arguments(const takt_code *code, takt_type *items) {
    uint32_t count = 0;
    if (takt_code_is_constructor(code) && code->file->super_class)
        items[count++] = (takt_type){TAKT_TYPE_UNBUILT_THIS, 0};
    else if (!(code->method.access & TAKT_ACCESS_STATIC) &&
             !takt_bytes_are(code->method.name, "<clinit>"))
        items[count++] = (takt_type){TAKT_TYPE_OBJECT, code->file->this_class};
    takt_bytes descriptor = code->method.descriptor;
    for (size_t at = 1; descriptor.data[at] != ')'; at += takt_type_length(descriptor, at))
        items[count++] = takt_type_of_kind(takt_kind_of(descriptor.data[at]), (uint16_t)at);
    return (takt_types){items, count};
}

takt_error takt_frames_read(takt_frames *frames, const takt_code *code, takt_arena *arena) {
    *frames = (takt_frames){.in_use = code->file->major_version >= FIRST_VERSION_WITH_FRAMES};
    frames->at = takt_arena_alloc(arena, code->count, sizeof(takt_frame *));
    takt_type *arguments =
        takt_arena_alloc(arena, code->signature.argument_slots + 1, sizeof *arguments);
    if (!frames->at || !arguments)
        return takt_error_no_memory();
    frames->entry.locals = list_arguments(code, arguments);
    uint32_t slots = slots_of(frames->entry.locals);
    if (slots > code->max_locals || slots > TAKT_MOST_ARGUMENT_SLOTS)
        return takt_error_new("its arguments do not fit its locals");
    takt_attribute table = takt_find_attribute(code->attributes, &code->file->pool, attribute_name);
    if (!frames->in_use || !table.body.data)
        return TAKT_OK;
    frames->name = table.name;
    frame_reader reader = {.bytes = takt_reader_of(table.body), .code = code, .arena = arena};
    return read_table(frames, &reader);
}

/* Writing */

typedef struct frame_writer {
    const takt_code *code;
    const takt_new_frames *frames;
    takt_buffer *out;
} frame_writer;

static uint16_t argument_class(const takt_code *code, size_t offset) {
    takt_bytes name = {code->method.descriptor.data + offset,
                       takt_type_length(code->method.descriptor, offset)};
    if (name.data[0] == 'L')
        name = (takt_bytes){name.data + 1, name.size - 2};
    return takt_pool_add_class(&code->file->pool, name);
}

static void write_types(const frame_writer *writer, takt_types types, uint32_t from) {
    for (uint32_t i = from; i < types.count; i++) {
        takt_type type = types.items[i];
        if (type.tag == TAKT_TYPE_ARGUMENT)
            type = (takt_type){TAKT_TYPE_OBJECT, argument_class(writer->code, type.detail)};
        takt_put_u8(writer->out, type.tag);
        if (type.tag == TAKT_TYPE_OBJECT)
            takt_put_u16(writer->out, type.detail);
        else if (type.tag == TAKT_TYPE_UNBUILT)
            takt_put_u16(writer->out, writer->frames->places[type.detail].start);
    }
}

/* The frame's own locals, unused slots up to `max_locals`, then takt's; built in `items`. */
static takt_types all_locals(const frame_writer *writer, const takt_placed_frame *placed,
                             takt_type *items) {
    takt_types own = placed->frame->locals;
    takt_types added = writer->frames->added;
    if (added.count > placed->added_count)
        added.count = placed->added_count;
    if (added.count == 0)
        return own;
    uint32_t count = 0;
    uint32_t slots = 0;
    for (; count < own.count; count++) {
        items[count] = own.items[count];
        slots += takt_type_slots(own.items[count]);
    }
    for (; slots < writer->code->max_locals; slots++)
        items[count++] = (takt_type){TAKT_TYPE_TOP, 0};
    memcpy(items + count, added.items, added.count * sizeof *items);
    return (takt_types){items, count + added.count};
}

static bool one_begins_the_other(takt_types left, takt_types right) {
    uint32_t shared = left.count < right.count ? left.count : right.count;
    return shared == 0 || memcmp(left.items, right.items, shared * sizeof *left.items) == 0;
}

static uint32_t shortest_form(takt_types before, takt_frame frame, uint32_t delta) {
    int64_t growth = (int64_t)frame.locals.count - before.count;
    if (frame.stack.count > 1 || !one_begins_the_other(before, frame.locals))
        return FULL_FRAME;
    if (growth == 0 && delta < SHORT_DELTAS)
        return frame.stack.count * SHORT_DELTAS + delta;
    if (frame.stack.count)
        return growth == 0 ? ONE_STACK_ITEM : FULL_FRAME;
    return growth >= -MOST_CHANGED && growth <= MOST_CHANGED ? (uint32_t)(SAME_LOCALS + growth)
                                                             : FULL_FRAME;
}

static void write_frame(const frame_writer *writer, takt_types before, takt_frame frame,
                        uint32_t delta) {
    uint32_t form = shortest_form(before, frame, delta);
    takt_put_u8(writer->out, form);
    if (form >= FIRST_RESERVED)
        takt_put_u16(writer->out, delta);
    if (form == FULL_FRAME) {
        takt_put_u16(writer->out, frame.locals.count);
        write_types(writer, frame.locals, 0);
        takt_put_u16(writer->out, frame.stack.count);
    } else {
        write_types(writer, frame.locals, before.count);
    }
    write_types(writer, frame.stack, 0);
}

void takt_frames_write(const takt_frames *old, const takt_code *code, const takt_new_frames *frames,
                       takt_arena *arena, takt_buffer *out) {
    /* Room for two frames' locals, since each is compared with the one before it. */
    size_t most_items = (size_t)code->max_locals + frames->added.count;
    takt_type *room = takt_arena_alloc(arena, 2 * most_items, sizeof *room);
    if (!room) {
        out->failed = true;
        return;
    }
    uint16_t name = old->name
                        ? old->name
                        : takt_pool_add_text(&code->file->pool, takt_bytes_of(attribute_name));
    size_t start = takt_begin_attribute(out, name);
    takt_put_u16(out, (uint32_t)frames->count);
    frame_writer writer = {code, frames, out};
    takt_types before = old->entry.locals;
    uint32_t next_pc = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const takt_placed_frame *placed = &frames->placed[i];
        takt_frame frame = {all_locals(&writer, placed, room + i % 2 * most_items),
                            placed->frame->stack};
        write_frame(&writer, before, frame, placed->pc - next_pc);
        before = frame.locals;
        next_pc = placed->pc + 1;
    }
    takt_end_attribute(out, start);
}
