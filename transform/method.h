/* Rewrites one method: decides what it gets, and settles for less if that does not fit. */
#ifndef TAKT_TRANSFORM_METHOD_H
#define TAKT_TRANSFORM_METHOD_H

#include "transform/job.h"

/* Appends the new method to `out`, or nothing if it stays as it is. */
takt_error takt_method_rewrite(takt_job *job, takt_member member, takt_buffer *out);

#endif
