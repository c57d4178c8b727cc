/* Finds the part of a constructor that runs before `super` or `this` is called.
 *
 * The verifier wants one handler for that part and another for the rest, and accepts none for
 * the call itself (JVMS 4.10.1.6). */
#ifndef TAKT_TRANSFORM_CONSTRUCTOR_H
#define TAKT_TRANSFORM_CONSTRUCTOR_H

#include "transform/frames.h"

typedef enum takt_stage {
    TAKT_STAGE_BUILT,
    TAKT_STAGE_UNBUILT,
    /* The call of `super` or `this`. */
    TAKT_STAGE_BUILDING,
} takt_stage;

/* Fills in a takt_stage for each instruction. False if the code is unlike any compiler's, so
 * that the stages cannot be told for certain. */
bool takt_constructor_stages(const takt_code *code, const takt_frames *frames, uint8_t *stages);

#endif
