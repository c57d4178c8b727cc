/* Gives a snippet the receiver of a call, from under the call's arguments. */
#ifndef TAKT_TRANSFORM_RECEIVER_H
#define TAKT_TRANSFORM_RECEIVER_H

#include "transform/assembler.h"
#include "transform/code.h"

/* A call's arguments, in the locals from `assembler->max_locals + 1` on. The first ends at `end`.
 */
typedef struct takt_arguments_aside {
    takt_kind kinds[TAKT_MOST_ARGUMENT_SLOTS];
    size_t count;
    uint32_t end;
} takt_arguments_aside;

/* Uncovers the receiver. The callee's descriptor must be well formed. */
void takt_arguments_put_aside(takt_assembler *assembler, const takt_code *code, uint32_t index,
                              takt_arguments_aside *aside);
/* Returns how many locals were used, from `assembler->max_locals` on. */
uint32_t takt_arguments_put_back(takt_assembler *assembler, const takt_arguments_aside *aside);

/* Whether TAKT_HOOK_AROUND_CALL applies to the call at `index`. */
bool takt_receiver_is_offered(const takt_code *code, uint32_t index, bool is_static);

/* Leaves the stack as it was, and the snippet's int in the local `assembler->max_locals`. Returns
 * how many locals it has used from there on. */
uint32_t takt_receiver_offer(takt_assembler *assembler, const takt_code *code, uint32_t index,
                             const takt_snippet *snippet);

#endif
