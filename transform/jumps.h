/* Writes jumps and switches, and aims them once every instruction has its new place.
 *
 * A goto that falls short becomes goto_w. A conditional jump has no wide form, and inverting it
 * would need a frame where the method has none. It goes instead to a relay: a goto_w under a copy
 * of the target's frame. Code is at most 64 KiB, so a jump that cannot reach forward is near
 * enough to the method's start, and one that cannot reach back is near enough to its end.
 * Memory: lives in the arena given to takt_jumps_begin. */
#ifndef TAKT_TRANSFORM_JUMPS_H
#define TAKT_TRANSFORM_JUMPS_H

#include "transform/assembler.h"

typedef struct takt_jumps {
    const takt_code *code;
    const takt_frames *frames;
    takt_assembler *assembler;
    /* One for each jump and each case of a switch. */
    struct takt_jump *items;
    size_t count;
    size_t written;
    bool has_relays;
} takt_jumps;

typedef enum takt_aim {
    TAKT_AIM_DONE,
    /* Some jumps fell short and are now marked as far: write the method again. */
    TAKT_AIM_AGAIN,
    TAKT_AIM_IMPOSSIBLE,
} takt_aim;

/* False when memory runs out. */
bool takt_jumps_begin(takt_jumps *jumps, const takt_code *code, const takt_frames *frames,
                      takt_assembler *assembler, takt_arena *arena);

/* These begin and end each writing of the method, with the relays. */
void takt_jumps_write_head(takt_jumps *jumps);
void takt_jumps_write_tail(takt_jumps *jumps);

/* Writes instruction `index`, a jump or a switch. */
void takt_jumps_write(takt_jumps *jumps, uint32_t index);

takt_aim takt_jumps_aim(takt_jumps *jumps, const takt_place *places);

#endif
