/* Writes new instructions, and keeps track of the locals, stack and frames that they need.
 *
 * Memory: a zeroed assembler with `file` set is ready, and serves one method after another. */
#ifndef TAKT_TRANSFORM_ASSEMBLER_H
#define TAKT_TRANSFORM_ASSEMBLER_H

#include "transform/frames.h"
#include "transform/snippet.h"
#include "transform/writer.h"

enum {
    TAKT_FIRST_VERSION_WITH_CLASS_CONSTANTS = 49
};

typedef struct takt_assembler {
    takt_class_file *file;
    takt_buffer bytes;
    /* Of takt_placed_frame, in order. */
    takt_buffer frames;
    /* Of takt_type: the locals added so far. */
    takt_buffer added;
    uint32_t max_locals;
    /* The most stack slots that inserted code puts on top of the method's own. */
    uint32_t headroom;
    /* For `ldc_field_hash` and `ldc_site`: the instruction in hand, the pool index of the member
     * that it names or 0, and the name of its method. */
    uint8_t opcode;
    uint16_t member;
    takt_bytes method_name;
} takt_assembler;

void takt_assembler_begin(takt_assembler *assembler, uint32_t max_locals);
bool takt_assembler_failed(const takt_assembler *assembler);
void takt_assembler_free(takt_assembler *assembler);

/* Of the instruction in hand: what `ldc_field_hash` and `ldc_site` push. */
uint64_t takt_assembler_member_hash(const takt_assembler *assembler);
uint16_t takt_assembler_site(const takt_assembler *assembler);

static inline uint32_t takt_assembler_pc(const takt_assembler *assembler) {
    return (uint32_t)assembler->bytes.size;
}

static inline uint32_t takt_assembler_added_count(const takt_assembler *assembler) {
    return (uint32_t)(assembler->added.size / sizeof(takt_type));
}

static inline void takt_assembler_need_stack(takt_assembler *assembler, uint32_t slots) {
    if (assembler->headroom < slots)
        assembler->headroom = slots;
}

static inline void takt_emit(takt_assembler *assembler, uint32_t opcode) {
    takt_put_u8(&assembler->bytes, opcode);
}

static inline void takt_emit_u16(takt_assembler *assembler, uint32_t opcode, uint32_t operand) {
    takt_put(&assembler->bytes, (uint8_t[]){opcode, (uint8_t)(operand >> 8), (uint8_t)operand}, 3);
}

void takt_emit_int(takt_assembler *assembler, int32_t value);
void takt_emit_load(takt_assembler *assembler, takt_kind kind, uint32_t slot);
void takt_emit_store(takt_assembler *assembler, takt_kind kind, uint32_t slot);
void takt_emit_own_class(takt_assembler *assembler);
/* Initialises the class of the static field in hand, by reading it. */
void takt_emit_initialise_owner(takt_assembler *assembler);
void takt_emit_increment(takt_assembler *assembler, uint32_t slot, int32_t amount);

/* Stores the top of the stack in a new local, and returns its slot. */
uint32_t takt_emit_new_local(takt_assembler *assembler, takt_type type);

/* The pool index of the field or method that `operation` names. */
uint16_t takt_assembler_member(takt_assembler *assembler, const takt_operation *operation);

/* `copies`, unless NULL, has for each argument slot the local to load in its place, or 0. */
void takt_emit_snippet(takt_assembler *assembler, const takt_snippet *snippet,
                       const uint32_t *copies);

/* The next instruction has `frame`, and the first `added_count` added locals. A later frame at
 * the same place replaces it. `frame` must outlive the method. */
void takt_emit_frame(takt_assembler *assembler, const takt_frame *frame, uint32_t added_count);

#endif
