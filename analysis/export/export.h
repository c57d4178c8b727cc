/* A trace's turns, for other tools. docs/export.md describes each format.
 *
 * Memory: JSON lines and Mermaid are streamed. The other two hold the execution graph. */
#ifndef TAKT_ANALYSIS_EXPORT_EXPORT_H
#define TAKT_ANALYSIS_EXPORT_EXPORT_H

#include "analysis/common/output.h"
#include "analysis/history/turn_walk.h"

typedef enum takt_export_format {
    TAKT_EXPORT_JSONL,
    TAKT_EXPORT_PERFETTO,
    TAKT_EXPORT_SQLITE,
    TAKT_EXPORT_MERMAID,
} takt_export_format;

typedef struct takt_export_plan {
    takt_export_format format;
    takt_globs actors; /* paths or classes; none means everyone */
    uint64_t first_turn, last_turn;
    const char *scratch_folder; /* where a database is built */
} takt_export_plan;

typedef struct takt_export_result {
    uint64_t turns;
    takt_buffer damage; /* why the trace is not complete, if it is not; the caller frees it */
} takt_export_result;

takt_error takt_export(const char *path, const takt_export_plan *plan, takt_output *output,
                       takt_export_result *result);

#endif
