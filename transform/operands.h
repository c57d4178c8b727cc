/* Shows the rows that see an instruction what it is about to work on. */
#ifndef TAKT_TRANSFORM_OPERANDS_H
#define TAKT_TRANSFORM_OPERANDS_H

#include "transform/assembler.h"
#include "transform/hook_set.h"

/* For one method. */
typedef struct takt_operands {
    const takt_code *code;
    const takt_frames *frames;
    takt_assembler *assembler;
    takt_arena *arena;
    /* A constructor's takt_stage for each instruction, once that is needed. */
    uint8_t *stages;
} takt_operands;

/* Writes `row` for the instruction at `index`, which the assembler has in hand, and leaves the
 * stack as it was. Other rows have `taken` slots of it. Returns how many locals it has used from
 * `assembler->max_locals` on, of which it leaves the first alone. */
uint32_t takt_operands_show(takt_operands *operands, const takt_row *row, uint32_t index,
                            uint32_t taken);

/* The same for the code of a row that `takes_holder`. */
uint32_t takt_operands_give_holder(takt_operands *operands, const takt_snippet *code,
                                   uint32_t index, uint32_t taken);

#endif
