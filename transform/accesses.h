/* Finds a class's accesses of fields and array elements. Which of another class's fields are
 * volatile is something that only the plan can say. */
#ifndef TAKT_TRANSFORM_ACCESSES_H
#define TAKT_TRANSFORM_ACCESSES_H

#include "transform/code.h"
#include "transform/rewrite.h"

typedef struct takt_accesses takt_accesses;

static inline bool takt_access_is_write(uint8_t opcode) {
    return opcode == TAKT_OP_PUTSTATIC || opcode == TAKT_OP_PUTFIELD ||
           (opcode >= TAKT_OP_IASTORE && opcode <= TAKT_OP_SASTORE);
}

static inline bool takt_opcode_is_access(uint8_t opcode) {
    return opcode == TAKT_OP_GETSTATIC || opcode == TAKT_OP_GETFIELD ||
           (opcode >= TAKT_OP_IALOAD && opcode <= TAKT_OP_SALOAD) || takt_access_is_write(opcode);
}

/* Tells the plan of each volatile field that the class declares. */
void takt_volatiles_declare(const takt_class_file *file, const takt_plan *plan);

/* NULL if memory runs out, which sets `*failed`. */
const takt_accesses *takt_accesses_find(const takt_class_file *file, const takt_plan *plan,
                                        takt_arena *arena, bool *failed);

/* Whether rows of `kind` apply to the instruction at `pc`, which must be whole. */
bool takt_accesses_hooked_at(const takt_accesses *accesses, const takt_code *code,
                             takt_hook_kind kind, uint32_t pc);

/* Whether they apply anywhere in `code`, which need not be decoded. */
bool takt_accesses_hooked_in(const takt_accesses *accesses, const takt_code *code,
                             takt_hook_kind kind);

#endif
