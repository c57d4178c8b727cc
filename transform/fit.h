/* Whether a row's snippets suit the method that its glob found.
 *
 * Boot classes often go unverified, so a load of an argument that is not there would not be
 * refused: it would crash the JVM. */
#ifndef TAKT_TRANSFORM_FIT_H
#define TAKT_TRANSFORM_FIT_H

#include "transform/frames.h"
#include "transform/selection.h"

/* The type of the argument that begins at `slot`; top if none does. */
takt_type takt_argument_at(const takt_frames *frames, uint32_t slot);

bool takt_snippet_loads_only_arguments(const takt_snippet *snippet, const takt_frames *frames);
bool takt_row_fits(const takt_selected *selected, const takt_code *code, const takt_frames *frames);

#endif
