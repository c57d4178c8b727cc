/* Turns the columns of one block, which are untrusted, back into steps. */
#ifndef TAKT_IPC_STEP_DECODER_H
#define TAKT_IPC_STEP_DECODER_H

#include "base/arena.h"
#include "base/buffer.h"
#include "ipc/step.h"
#include "ipc/trace.pb-c.h"

/* What else a block's steps depend on. */
typedef struct takt_step_source {
    uint32_t format;
    bool is_parallel;
    uint32_t name_count;
    takt_bytes bytes; /* which the inputs borrow; with no data, they go without */
} takt_step_source;

/* `arena` owns the steps, which are those of the newest format. NULL if the columns contradict each
 * other or `source`. There are `message->n_step_tag` of them. */
takt_step *takt_steps_decode(const Takt__Pb__Steps *message, const takt_step_source *source,
                             takt_arena *arena);

#endif
