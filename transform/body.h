/* Writes one method's new Code attribute: its old instructions, with the insertions among them. */
#ifndef TAKT_TRANSFORM_BODY_H
#define TAKT_TRANSFORM_BODY_H

#include "transform/layers.h"

typedef enum takt_body_result {
    TAKT_BODY_WRITTEN,
    TAKT_BODY_TOO_LARGE,
    TAKT_BODY_ODD_CONSTRUCTOR,
    TAKT_BODY_NO_MEMORY,
} takt_body_result;

/* Appends to `out` only if all went well. `arena` is for scratch. */
takt_body_result takt_body_write(const takt_insertions *insertions, takt_assembler *assembler,
                                 takt_arena *arena, takt_buffer *out);

#endif
