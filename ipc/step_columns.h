/* Turns steps into the columns of one block, and back.
 *
 * Threads: no lock. Memory: a zeroed encoder is empty and ready. */
#ifndef TAKT_IPC_STEP_COLUMNS_H
#define TAKT_IPC_STEP_COLUMNS_H

#include "base/numbering.h"
#include "ipc/step.h"
#include "ipc/trace.pb-c.h"

enum {
    TAKT_STEP_COLUMN_COUNT = 17,
    TAKT_INPUT_BASE_COUNT = 8
};

/* Clocks, flags and hashes come mixed, so each input is coded against the nearest of several. */
typedef struct takt_input_bases {
    uint64_t values[TAKT_INPUT_BASE_COUNT];
    unsigned last_replaced;
} takt_input_bases;

typedef struct takt_step_encoder {
    takt_numbering ids;
    takt_buffer columns[TAKT_STEP_COLUMN_COUNT];
    uint64_t time_ns;
    takt_input_bases bases;
    uint64_t least_ns;
    uint64_t greatest_ns;
    size_t steps;
    size_t rows; /* steps, effects and inputs */
    uint32_t turns;
    bool failed;
} takt_step_encoder;

void takt_step_encoder_add(takt_step_encoder *encoder, const takt_step *step);

/* `message` borrows from the encoder until it changes. False if memory ran out. */
bool takt_step_encoder_lend(const takt_step_encoder *encoder, Takt__Pb__Steps *message);
void takt_step_encoder_clear(takt_step_encoder *encoder);
void takt_step_encoder_free(takt_step_encoder *encoder);

/* `arena` owns the steps. NULL if the columns contradict each other or name a name above
 * `name_count`. There are `message->n_step_tag` of them. */
takt_step *takt_steps_decode(const Takt__Pb__Steps *message, uint32_t name_count,
                             takt_arena *arena);

#endif
