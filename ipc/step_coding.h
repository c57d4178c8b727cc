/* What the encoder and the decoder of a block of steps agree on. trace.proto has it in words. */
#ifndef TAKT_IPC_STEP_CODING_H
#define TAKT_IPC_STEP_CODING_H

#include <stdint.h>

enum {
    TAKT_TAG_KIND_MASK = 15,
    TAKT_TAG_FOLLOWS = 16,
    TAKT_TAG_ENDING_SHIFT = 5,

    TAKT_CODE_NEW_ID = 0,
    TAKT_CODE_NOBODY = 1,

    TAKT_INPUT_BASE_COUNT = 8,
    TAKT_SMALL_INPUT = 1 << 16,
};

/* Clocks, flags and hashes come mixed, so each input is coded against the nearest of several. */
typedef struct takt_input_bases {
    uint64_t values[TAKT_INPUT_BASE_COUNT];
    unsigned last_replaced;
} takt_input_bases;

static inline uint64_t takt_magnitude(uint64_t difference) {
    return difference >> 63 ? -difference : difference;
}

static inline void takt_input_bases_update(takt_input_bases *bases, unsigned base, uint64_t input) {
    if (base == 0 && takt_magnitude(input) >= TAKT_SMALL_INPUT)
        base = bases->last_replaced = bases->last_replaced % (TAKT_INPUT_BASE_COUNT - 1) + 1;
    if (base)
        bases->values[base] = input;
}

#endif
