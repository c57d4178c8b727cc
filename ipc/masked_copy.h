/* Copies a trace as this process reads it, with what masks cover hidden. The copy remembers those
 * masks, and replays as the original does, unless that needs the bytes of its inputs: no mask can
 * find a value in those, so they are left out wherever printed lines are. */
#ifndef TAKT_IPC_MASKED_COPY_H
#define TAKT_IPC_MASKED_COPY_H

#include "ipc/trace_file.h"

/* Appends the whole blocks of the trace at `path` to `file`, which is empty. */
takt_error takt_trace_copy_masked(const char *path, takt_trace_file *file);

#endif
