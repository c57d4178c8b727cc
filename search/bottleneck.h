/* Searches for a run's bottleneck. It starts from the trace as it is, and replays the program with
 * finer instruments only for what the trace leaves open: costs, if it has none, and then the
 * methods of the findings that have too few samples.
 *
 * Threads: as search/worker_pool.h. Memory: whether or not it succeeds, end with takt_why_free. */
#ifndef TAKT_SEARCH_BOTTLENECK_H
#define TAKT_SEARCH_BOTTLENECK_H

#include "analysis/why/why.h"

typedef struct takt_bottleneck_plan {
    const char *trace;
    char *const *command;        /* NULL for the trace alone */
    const takt_options *options; /* for the replays, with no mode */
    /* The answer needs the methods of the whole run, as a prediction or a flame graph does. */
    bool wants_all_methods;
} takt_bottleneck_plan;

/* With an error, `*status` may be set to the status that says more than 125 would. */
takt_error takt_find_bottleneck(const takt_bottleneck_plan *plan, takt_why *why, int *status);

#endif
