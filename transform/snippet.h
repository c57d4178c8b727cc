/* The straight-line code of a hook, parsed from the text that hook.h describes.
 *
 * Memory: a snippet lives in the arena that it was parsed into. */
#ifndef TAKT_TRANSFORM_SNIPPET_H
#define TAKT_TRANSFORM_SNIPPET_H

#include "base/arena.h"
#include "base/error.h"
#include "transform/descriptor.h"

typedef enum takt_operand {
    TAKT_OPERAND_NONE,
    /* A load: `opcode` is its general form, and `number` the slot. */
    TAKT_OPERAND_LOCAL,
    TAKT_OPERAND_INT,
    TAKT_OPERAND_CLASS,
    TAKT_OPERAND_FIELD,
    /* `number` is the slots of its arguments, the receiver included. */
    TAKT_OPERAND_METHOD,
    TAKT_OPERAND_OWN_NAME,
    TAKT_OPERAND_OWN_HASH,
    TAKT_OPERAND_FIELD_HASH,
    TAKT_OPERAND_SITE,
} takt_operand;

typedef struct takt_operation {
    uint8_t opcode;
    takt_operand operand;
    int32_t number;
    bool on_interface;
    /* NULL for the class being rewritten. */
    const char *owner;
    const char *name;
    const char *descriptor;
} takt_operation;

typedef struct takt_snippet {
    const takt_operation *operations;
    size_t count;
    /* In stack slots, from where it begins: where it ends, and the highest that it gets. */
    int32_t effect;
    int32_t peak;
    /* Its last instruction returns or throws. */
    bool ends;
    /* It uses `ldc_field_hash`. */
    bool names_field;
} takt_snippet;

/* NULL is the empty snippet. An error quotes the instruction at fault. */
takt_error takt_snippet_parse(takt_snippet *snippet, const char *text, takt_arena *arena);

/* Fails unless the snippet goes on to the next instruction, `effect` slots higher. */
takt_error takt_snippet_expect(const takt_snippet *snippet, int32_t effect);

#endif
