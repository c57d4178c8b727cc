/* One process that runs trials: a warm JVM that takes many, or the user's command for just one.
 * Only worker_pool.c includes this.
 *
 * Memory: a zeroed worker is idle, and has no process. */
#ifndef TAKT_SEARCH_WORKER_H
#define TAKT_SEARCH_WORKER_H

#include "launch/child.h"
#include "search/trial.h"

/* What all workers share. */
typedef struct takt_workshop {
    const char *agent;
    const takt_options *options; /* of every run, but for its mode and its files */
    char *const *command;
    const regex_t *fail_on; /* may be NULL */
    takt_buffer folder;     /* for traces and hints */
    takt_buffer jvm_flags;
    uint64_t files; /* how many have been named */
    bool has_run;   /* so the command does start a JVM that runs a program */
} takt_workshop;

typedef struct takt_worker {
    takt_child child;
    bool is_warm;
    uint64_t runs;     /* that the process has finished */
    takt_trial *trial; /* under way, or NULL */
    takt_buffer hint_path;
    int hint_file; /* keeps a warm JVM's */
    uint64_t start_ns;
    uint64_t deadline_ns; /* when it is killed; 0 for never */
} takt_worker;

typedef enum takt_progress {
    TAKT_TRIAL_GOES_ON,
    TAKT_TRIAL_IS_OVER,
    TAKT_TRIAL_IS_VOID, /* the warm JVM could not do it justice */
} takt_progress;

/* A fresh trial needs a worker that has no process. */
takt_error takt_worker_begin(takt_worker *worker, takt_workshop *shop, takt_trial *trial);

/* Takes in what the process has said, without waiting. Unless the trial goes on, the worker is idle
 * afterwards. An error means that no trial could run. */
takt_error takt_worker_attend(takt_worker *worker, takt_workshop *shop, takt_progress *progress);

/* Kills its process, and leaves it zeroed. */
void takt_worker_stop(takt_worker *worker);

#endif
