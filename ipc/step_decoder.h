/* Turns the columns of one block, which are untrusted, back into steps. */
#ifndef TAKT_IPC_STEP_DECODER_H
#define TAKT_IPC_STEP_DECODER_H

#include "base/arena.h"
#include "ipc/step.h"
#include "ipc/trace.pb-c.h"

/* `arena` owns the steps. NULL if the columns contradict each other or name a name above
 * `name_count`. There are `message->n_step_tag` of them. */
takt_step *takt_steps_decode(const Takt__Pb__Steps *message, uint32_t name_count,
                             takt_arena *arena);

#endif
