/* Gives a snippet the receiver of a call, from under the call's arguments. */
#ifndef TAKT_TRANSFORM_RECEIVER_H
#define TAKT_TRANSFORM_RECEIVER_H

#include "transform/assembler.h"
#include "transform/code.h"

/* Whether TAKT_HOOK_AROUND_CALL applies to the call at `index`. */
bool takt_receiver_is_offered(const takt_code *code, uint32_t index, bool is_static);

/* Leaves the stack as it was, and the snippet's int in the local `assembler->max_locals`. Returns
 * how many locals it has used from there on. */
uint32_t takt_receiver_offer(takt_assembler *assembler, const takt_code *code, uint32_t index,
                             const takt_snippet *snippet);

#endif
