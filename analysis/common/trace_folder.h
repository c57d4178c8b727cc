/* The traces that a path on the command line stands for. */
#ifndef TAKT_ANALYSIS_COMMON_TRACE_FOLDER_H
#define TAKT_ANALYSIS_COMMON_TRACE_FOLDER_H

#include "base/arena.h"
#include "base/error.h"

typedef struct takt_paths {
    const char **items;
    size_t count;
} takt_paths;

/* A folder's *.takt files in bytewise order, of which there must be one; or else `path` itself.
 * `arena` owns the list. */
takt_error takt_traces_at(const char *path, takt_arena *arena, takt_paths *out);

/* The same, for a job that takes exactly one. */
takt_error takt_one_trace_at(const char *path, takt_arena *arena, const char **out);

#endif
