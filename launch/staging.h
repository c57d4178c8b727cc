/* A hidden folder beside OUT, where a command's traces wait until it is known whether to keep them.
 * Until then an older OUT is untouched.
 *
 * Memory: a zeroed value holds nothing, and _end accepts it. */
#ifndef TAKT_LAUNCH_STAGING_H
#define TAKT_LAUNCH_STAGING_H

#include "launch/launch.h"

typedef struct takt_staging {
    takt_buffer folder;
    takt_buffer out;           /* what the agents are given in place of OUT */
    takt_buffer default_place; /* OUT, if it has a default name */
    bool has_kept;
} takt_staging;

/* `out` is absolute. */
takt_error takt_staging_begin(takt_staging *staging, const char *out);

/* Moves the result's traces to their places, or removes them, and updates its verdicts. */
takt_error takt_staging_end(takt_staging *staging, takt_launch_result *result, bool keeps);

#endif
