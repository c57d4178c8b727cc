/* The parts of the reader that go through a trace a block at a time. */
#include "ipc/trace_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ipc/step_columns.h"
#include "ipc/trace_contents.h"

typedef struct block_stream {
    const takt_trace_reader *reader;
    size_t next;
    takt_block block;
    takt_buffer framed;
    takt_arena arena; /* of the current block's message */
} block_stream;

struct takt_step_cursor {
    block_stream stream;
    const takt_step *steps;
    size_t left;
};

static takt_error unsound(const block_stream *stream) {
    return takt_error_new("the trace %s is damaged in the block at byte %" PRIu64,
                          stream->reader->path, stream->block.offset);
}

/* `*message` is NULL after the last block of that kind. */
static takt_error next_message(block_stream *stream, takt_block_kind kind,
                               const ProtobufCMessageDescriptor *type, void **message) {
    const takt_trace_reader *reader = stream->reader;
    const takt_block *blocks = (const takt_block *)reader->blocks.data;
    size_t count = reader->blocks.size / sizeof *blocks;
    *message = NULL;
    while (stream->next < count && blocks[stream->next].kind != kind)
        stream->next++;
    if (stream->next == count)
        return TAKT_OK;
    stream->block = blocks[stream->next++];
    takt_arena_free(&stream->arena);
    if (takt_block_read(reader->file, reader->file_size, stream->block.offset, &stream->block,
                        &stream->framed) == TAKT_BLOCK_WHOLE)
        *message = takt_block_unpack(&stream->block, &stream->framed, type, &stream->arena);
    return *message ? TAKT_OK : unsound(stream);
}

static void close_stream(block_stream *stream) {
    takt_buffer_free(&stream->framed);
    takt_arena_free(&stream->arena);
}

static bool are_sound(const takt_trace_summary *summary, const Takt__Pb__Counts *counts) {
    bool sound = counts->n_actor_turns == counts->n_actor_id &&
                 counts->n_actor_bytecodes == counts->n_actor_id &&
                 counts->n_message_turns == counts->n_message_name &&
                 counts->n_message_bytecodes == counts->n_message_name &&
                 counts->n_weight_bytecodes == counts->n_weight_stack &&
                 counts->n_weight_samples == counts->n_weight_stack &&
                 counts->n_weight_turn == counts->n_weight_stack;
    for (size_t i = 0; i < counts->n_owners; i++)
        sound &= counts->owners[i]->kind <= TAKT_OWNER_THREAD;
    for (size_t i = 0; i < counts->n_message_name; i++)
        sound &= counts->message_name[i] <= summary->name_count;
    for (size_t i = 0; i < counts->n_weight_stack; i++)
        sound &= counts->weight_stack[i] > 0 && counts->weight_stack[i] <= summary->stack_count;
    return sound;
}

static takt_error visit_counts(const Takt__Pb__Counts *counts, const takt_trace_visitor *visitor,
                               void *context) {
    takt_error error = TAKT_OK;
    for (size_t i = 0; visitor->owner && !error && i < counts->n_owners; i++) {
        const Takt__Pb__Owner *row = counts->owners[i];
        takt_owner_description owner = {
            row->id,         (takt_owner_kind)row->kind, row->creator, row->path, row->system,
            row->class_name,
        };
        error = visitor->owner(context, &owner);
    }
    for (size_t i = 0; visitor->actor && !error && i < counts->n_actor_id; i++)
        error = visitor->actor(context, counts->actor_id[i], counts->actor_turns[i],
                               counts->actor_bytecodes[i]);
    for (size_t i = 0; visitor->message && !error && i < counts->n_message_name; i++)
        error = visitor->message(context, (takt_name)counts->message_name[i],
                                 counts->message_turns[i], counts->message_bytecodes[i]);
    for (size_t i = 0; visitor->weight && !error && i < counts->n_weight_stack; i++)
        error = visitor->weight(context, counts->weight_stack[i], counts->weight_bytecodes[i],
                                counts->weight_samples[i], counts->weight_turn[i]);
    return error;
}

takt_error takt_trace_reader_visit(const takt_trace_reader *reader,
                                   const takt_trace_visitor *visitor, void *context) {
    block_stream stream = {.reader = reader};
    takt_error error = TAKT_OK;
    void *counts = NULL;
    do {
        error = next_message(&stream, TAKT_BLOCK_COUNTS, &takt__pb__counts__descriptor, &counts);
        if (counts)
            error = are_sound(&reader->summary, counts) ? visit_counts(counts, visitor, context)
                                                        : unsound(&stream);
    } while (counts && !error);
    close_stream(&stream);
    return error;
}

typedef struct owner_search {
    takt_id id;
    takt_arena *arena;
    takt_owner_description *out;
    bool found;
} owner_search;

static takt_error keep_if_sought(void *context, const takt_owner_description *owner) {
    owner_search *search = context;
    if (owner->id != search->id)
        return TAKT_OK;
    takt_owner_description *out = search->out;
    *out = *owner;
    out->path = takt_arena_text(search->arena, owner->path, strlen(owner->path));
    out->system = takt_arena_text(search->arena, owner->system, strlen(owner->system));
    out->class_name = takt_arena_text(search->arena, owner->class_name, strlen(owner->class_name));
    search->found = out->path && out->system && out->class_name;
    return TAKT_OK;
}

bool takt_trace_reader_find_owner(const takt_trace_reader *reader, takt_id id, takt_arena *arena,
                                  takt_owner_description *out) {
    owner_search search = {.id = id, .arena = arena, .out = out};
    takt_trace_visitor visitor = {.owner = keep_if_sought};
    takt_error_free(takt_trace_reader_visit(reader, &visitor, &search));
    return search.found;
}

takt_error takt_step_cursor_new(const takt_trace_reader *reader, takt_step_cursor **out) {
    *out = calloc(1, sizeof **out);
    if (!*out)
        return takt_error_no_memory();
    (*out)->stream.reader = reader;
    return TAKT_OK;
}

void takt_step_cursor_free(takt_step_cursor *cursor) {
    if (cursor)
        close_stream(&cursor->stream);
    free(cursor);
}

takt_error takt_step_cursor_next(takt_step_cursor *cursor, const takt_step **step) {
    block_stream *stream = &cursor->stream;
    *step = NULL;
    while (cursor->left == 0) {
        void *message = NULL;
        takt_error error =
            next_message(stream, TAKT_BLOCK_STEPS, &takt__pb__steps__descriptor, &message);
        if (!message)
            return error;
        cursor->steps =
            takt_steps_decode(message, stream->reader->summary.name_count, &stream->arena);
        if (!cursor->steps)
            return unsound(stream);
        cursor->left = ((const Takt__Pb__Steps *)message)->n_step_tag;
    }
    cursor->left--;
    *step = cursor->steps++;
    return TAKT_OK;
}
