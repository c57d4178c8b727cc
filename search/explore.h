/* Tries schedules until one fails.
 *
 * Run N has the N-th seed, and runs are taken in by their numbers, whichever ends first. A search
 * that learns from its runs does so between batches whose sizes are fixed. So what is found never
 * depends on the number of jobs.
 *
 * Threads: for a program with one. Memory: the result owns all that it points to. */
#ifndef TAKT_SEARCH_EXPLORE_H
#define TAKT_SEARCH_EXPLORE_H

#include "search/finding.h"
#include "search/measure.h"
#include "search/tally.h"

typedef struct takt_exploration {
    takt_tally tally;
    takt_finding finding; /* the first failure that replayed, or else the first of all */
    uint64_t finding_run;
    uint64_t unconfirmed; /* failures that did not replay */
    bool has_covered_all; /* under strategy=exhaustive */
    /* Under --from: the trace's turns, and how many of them the run that follows it has taken. */
    uint64_t turns_to_follow, turns_followed;

    takt_trial costliest; /* under --maximize: its replay, or the run itself if interrupted */
    takt_reading least, most;
    uint64_t costliest_run;
    takt_buffer costliest_trace;

    char why_cold[sizeof((takt_search *)0)->why_cold]; /* empty if runs shared warm JVMs */
    bool is_seed_exact;
    int signal; /* that interrupted it, or 0 */
    uint64_t real_ns;
} takt_exploration;

typedef struct takt_explore_plan {
    takt_options *options; /* with no mode and no `out`; they take on those of `from` */
    const takt_criteria *criteria;
    char *const *command;
    const char *out;
    uint64_t first_seed;
    uint64_t runs;
    /* It takes the runs whose numbers leave `shard` when divided by `shard_count`. */
    uint64_t shard, shard_count;
    size_t jobs;      /* 0 leaves it to the search */
    const char *from; /* a trace to search around, or NULL */
    takt_measure measure;
    bool runs_all;    /* and groups their outcomes */
    bool is_unguided; /* it learns nothing from its runs */
    /* Optional. Called after each run. */
    void (*show_progress)(const takt_exploration *so_far, uint64_t runs);
} takt_explore_plan;

/* Whether or not it succeeds, end with takt_exploration_free. */
takt_error takt_explore(const takt_explore_plan *plan, takt_exploration *result);
void takt_exploration_free(takt_exploration *result);

#endif
