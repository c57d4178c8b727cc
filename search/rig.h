/* Runs trials on several processes at once: warm JVMs where it can, and otherwise the user's
 * command once for each.
 *
 * While a rig exists, a signal that asks takt to end interrupts it instead.
 * Threads: for a program with one. Memory: a trial that has been given to it must stay where it is
 * until it is done, or has been withdrawn. */
#ifndef TAKT_SEARCH_RIG_H
#define TAKT_SEARCH_RIG_H

#include "search/trial.h"

typedef struct takt_rig takt_rig;

/* The arguments must outlive it. `options` have no mode and no `out`; `fail_on` may be NULL. It
 * starts with one job. */
takt_error takt_rig_new(const takt_options *options, char *const *command, const regex_t *fail_on,
                        takt_rig **out);
/* Kills every process, and removes every trace. */
void takt_rig_free(takt_rig *rig);

void takt_rig_set_jobs(takt_rig *rig, size_t jobs);

/* Whether trials go to warm JVMs. Only `java` itself can be one. */
bool takt_rig_is_warm(const takt_rig *rig);
void takt_rig_go_cold(takt_rig *rig);
/* Whether the warm JVM that ran a trial can take another. */
bool takt_rig_has_jvm(const takt_rig *rig, int pid);

/* The signal that has interrupted it, or 0. From then on no trial is done. */
int takt_rig_signal(const takt_rig *rig);
/* Lets it go on all the same, and returns that signal. */
int takt_rig_resume(takt_rig *rig);

void takt_rig_submit(takt_rig *rig, takt_trial *trial);
/* Works through the queue until `trial` is done. */
takt_error takt_rig_await(takt_rig *rig, takt_trial *trial);
/* Runs a trial ahead of the queue, from which nothing starts meanwhile. */
takt_error takt_rig_run(takt_rig *rig, takt_trial *trial);
/* Forgets every trial that is not done. */
void takt_rig_withdraw(takt_rig *rig);

enum {
    TAKT_MOST_JOBS = 256
};

#endif
