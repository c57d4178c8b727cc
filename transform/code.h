/* A method's Code attribute (JVMS 4.7.3), decoded into instructions and the flow between them.
 *
 * Memory: borrows the class bytes; the arrays live in the arena given to takt_code_decode. */
#ifndef TAKT_TRANSFORM_CODE_H
#define TAKT_TRANSFORM_CODE_H

#include "transform/class_file.h"
#include "transform/descriptor.h"
#include "transform/opcodes.h"

enum {
    TAKT_LARGEST_CODE = UINT16_MAX,
    TAKT_HANDLER_SIZE = 8,
};

/* How an instruction is reached, besides by falling through. */
enum {
    TAKT_JUMP_TARGET = 1 << 0,
    TAKT_SWITCH_TARGET = 1 << 1,
    TAKT_HANDLER = 1 << 2,
    /* From itself or from further on. */
    TAKT_LOOP_HEAD = 1 << 3,
};

typedef struct takt_instruction {
    uint16_t pc;
    /* For a jump, the index of the instruction that it goes to. */
    uint16_t target;
    /* After `wide`, the opcode that it widens. */
    uint8_t opcode;
    uint8_t traits;
    uint8_t reached;
} takt_instruction;

typedef struct takt_code {
    takt_class_file *file;
    takt_member method;
    takt_attribute attribute;
    uint16_t max_stack;
    uint16_t max_locals;
    takt_bytes bytes;
    takt_table handlers;
    takt_table attributes;

    /* The rest is set by takt_code_decode. */
    takt_signature signature;
    /* One more than `count`: the last marks the end of the code. */
    takt_instruction *instructions;
    uint32_t count;
    /* For each pc up to the end, the instruction that it lies in. */
    uint16_t *index_at;
    bool has_subroutines;
} takt_code;

/* The cases of a switch, default first. */
typedef struct takt_switch {
    const uint8_t *table;
    uint32_t pc;
    uint32_t target_count;
    uint32_t stride;
} takt_switch;

/* Divides the attribute into its parts. A method with no code leaves `bytes` empty. */
takt_error takt_code_open(takt_code *code, takt_class_file *file, takt_member method);

/* Checks that every jump and handler lands on an instruction. */
takt_error takt_code_decode(takt_code *code, takt_arena *arena);

/* These three need no decoding. `methods` has a flag for each index of the pool. */
bool takt_code_calls_any(const takt_code *code, const bool *methods);
bool takt_code_has_opcode(const takt_code *code, uint8_t opcode);
/* Whether a handler at `pc`, or anywhere if that is negative, names a class matching `glob`. */
bool takt_code_catches(const takt_code *code, const char *glob, int32_t pc);

static inline bool takt_code_is_constructor(const takt_code *code) {
    return takt_bytes_are(code->method.name, "<init>");
}

static inline bool takt_code_begins_at(const takt_code *code, int64_t pc) {
    return pc >= 0 && (uint64_t)pc < code->bytes.size &&
           code->instructions[code->index_at[pc]].pc == pc;
}

/* The pool index that an instruction names. */
static inline uint16_t takt_code_constant(const takt_code *code, uint32_t index) {
    const uint8_t *at = code->bytes.data + code->instructions[index].pc;
    return *at == TAKT_OP_LDC ? at[1] : takt_u16(at + 1);
}

/* Whether the instruction calls Object's constructor, which does nothing and cannot throw. */
bool takt_code_calls_root_constructor(const takt_code *code, uint32_t index);

/* Whether the instruction stores to local 0, and whether that holds `this` throughout. */
bool takt_code_overwrites_this(const takt_code *code, const takt_instruction *instruction);
bool takt_code_keeps_this(const takt_code *code);

takt_switch takt_code_switch(const takt_code *code, uint32_t index);

/* Where in the table the offset of target `number` is. */
static inline uint32_t takt_switch_slot(const takt_switch *cases, uint32_t number) {
    return number ? 12 + (number - 1) * cases->stride : 0;
}

static inline int64_t takt_switch_target_pc(const takt_switch *cases, uint32_t number) {
    return (int64_t)cases->pc + takt_s32(cases->table + takt_switch_slot(cases, number));
}

#endif
