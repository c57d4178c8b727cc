/* The interfaces, fields and methods that rows add to a class. */
#ifndef TAKT_TRANSFORM_ADDITIONS_H
#define TAKT_TRANSFORM_ADDITIONS_H

#include "transform/job.h"

/* Appends what the rows of one adding `kind` add, and returns how many. What the class has
 * already, or an earlier row added, is not added again; the row still counts as applied. */
uint32_t takt_additions_write(takt_job *job, takt_hook_kind kind, takt_buffer *out);

#endif
