/* All that `takt why` says about a trace.
 *
 * Threads: no lock. Memory: whether or not _load succeeds, end with takt_why_free. A takt_why must
 * stay where it is. */
#ifndef TAKT_ANALYSIS_WHY_WHY_H
#define TAKT_ANALYSIS_WHY_WHY_H

#include "analysis/common/output.h"
#include "analysis/graph/responses.h"
#include "analysis/why/finding.h"
#include "analysis/why/what_if.h"

enum {
    TAKT_MOST_PATH_PARTS = 5
};

/* One owner's turns on the critical path of the program's own part. */
typedef struct takt_path_part {
    uint32_t owner, turns;
    double share;
} takt_path_part;

typedef struct takt_why {
    takt_graph graph;
    takt_unit unit;
    uint64_t work, span;
    bool *is_critical; /* by turn */

    /* Without start-up and shutdown. */
    uint64_t own_work, own_span;
    double busy; /* the share of the time in which anything runs */
    takt_path_part path[TAKT_MOST_PATH_PARTS];
    size_t path_parts;
    takt_findings findings;
    takt_buffer requests; /* of takt_request_kind */

    /* Whoever searches or predicts adds to these. */
    uint64_t gathered_bytes;
    uint32_t replays;
    uint32_t cores;
    takt_buffer predictions; /* of takt_prediction */
    takt_buffer breaches;    /* of takt_breach */
    size_t objectives;
} takt_why;

takt_error takt_why_load(takt_why *why, const char *path);
/* The second half of _load, for a zeroed takt_why whose graph has been loaded. */
takt_error takt_why_answer(takt_why *why);
void takt_why_free(takt_why *why);

/* An estimate of the size of a log of every call and return; 0 without a profile. */
uint64_t takt_why_bytes_of_everything(const takt_why *why);

/* One line for each reason to doubt the answer. */
void takt_why_doubts(const takt_why *why, takt_buffer *text);

/* `path` is what the user calls the trace. */
void takt_why_text(const takt_why *why, const char *path, takt_output *output);
void takt_why_json(const takt_why *why, takt_output *output);

/* The profile of the critical path alone, as a flame graph or as collapsed stacks. */
takt_error takt_why_flames(const takt_why *why, bool as_html, takt_output *output);

#endif
