/* Makes one trace of those of several JVMs. A remote message becomes a send from the actor that
 * sent it to the one that received it, and no turn comes before its cause. The result is for
 * reading: it cannot be replayed.
 *
 * Memory: whether or not it succeeds, the caller frees the result's `remarks`. */
#ifndef TAKT_ANALYSIS_MERGE_MERGE_H
#define TAKT_ANALYSIS_MERGE_MERGE_H

#include "analysis/common/trace_folder.h"
#include "base/buffer.h"

typedef struct takt_merge_result {
    size_t traces; /* that could be read */
    uint64_t turns;
    uint64_t matched, unreceived, unsent; /* remote messages */
    /* One a line: each trace's offset, and each trace that is missing or cut. */
    takt_buffer remarks;
} takt_merge_result;

/* It is an error only if no trace can be read, or `out` cannot be written. */
takt_error takt_merge(takt_paths traces, const char *out, takt_merge_result *result);

#endif
