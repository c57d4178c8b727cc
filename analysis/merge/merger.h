/* What the parts of a merge share: merge.c reads the traces and copies their tables, and
 * merge_steps.c interleaves their steps. */
#ifndef TAKT_ANALYSIS_MERGE_MERGER_H
#define TAKT_ANALYSIS_MERGE_MERGER_H

#include "analysis/merge/crossings.h"
#include "base/random.h"
#include "ipc/trace_writer.h"

typedef struct takt_merge_source {
    const char *path;
    takt_history history;
    const takt_trace_summary *run;
    takt_name *names;     /* the merged trace's, by its own */
    takt_numbering noted; /* the turns that its notes name */
    takt_buffer noted_as; /* of uint64_t: what each became */
} takt_merge_source;

typedef struct takt_merger {
    takt_merge_source *sources;
    uint32_t count;
    uint64_t offsets_ns[TAKT_MOST_MERGED];
    takt_crossings crossings;
    takt_trace_writer *writer;
    takt_arena arena;
    uint64_t turns;
} takt_merger;

/* Two JVMs give their first threads the same ids, and so all that follow. */
static inline takt_id takt_merged_id(uint32_t trace, takt_id id) {
    return id ? takt_hash_pair(trace, id) : 0;
}

/* Also writes the totals. */
takt_error takt_merge_steps(takt_merger *merger);

#endif
