/* Runs trials on several processes at once: warm JVMs where it can, and otherwise the user's
 * command once for each.
 *
 * While a worker pool exists, a signal that asks takt to end interrupts it instead.
 * Threads: for a program with one. Memory: a trial that has been given to it must stay where it is
 * until it is done, or has been withdrawn. */
#ifndef TAKT_SEARCH_WORKER_POOL_H
#define TAKT_SEARCH_WORKER_POOL_H

#include "search/trial.h"

typedef struct takt_worker_pool takt_worker_pool;

/* The arguments must outlive it. `options` have no mode and no `out`; `fail_on` may be NULL. It
 * starts with one job. */
takt_error takt_worker_pool_new(const takt_options *options, char *const *command,
                                const regex_t *fail_on, takt_worker_pool **out);
/* Kills every process, and removes every trace. */
void takt_worker_pool_free(takt_worker_pool *pool);

void takt_worker_pool_set_jobs(takt_worker_pool *pool, size_t jobs);

/* Whether trials go to warm JVMs. Only `java` itself can be one. */
bool takt_worker_pool_is_warm(const takt_worker_pool *pool);
void takt_worker_pool_go_cold(takt_worker_pool *pool);
/* Whether the warm JVM that ran a trial can take another. */
bool takt_worker_pool_has_jvm(const takt_worker_pool *pool, int pid);

/* The signal that has interrupted it, or 0. From then on no trial is done. */
int takt_worker_pool_signal(const takt_worker_pool *pool);
/* Lets it go on all the same, and returns that signal. */
int takt_worker_pool_resume(takt_worker_pool *pool);

void takt_worker_pool_submit(takt_worker_pool *pool, takt_trial *trial);
/* Works through the queue until `trial` is done. */
takt_error takt_worker_pool_await(takt_worker_pool *pool, takt_trial *trial);
/* Runs a trial ahead of the queue, from which nothing starts meanwhile. */
takt_error takt_worker_pool_run(takt_worker_pool *pool, takt_trial *trial);
/* Forgets every trial that is not done. */
void takt_worker_pool_withdraw(takt_worker_pool *pool);

enum {
    TAKT_MOST_JOBS = 256
};

#endif
