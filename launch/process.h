/* Runs a command in takt's place: it has takt's standard streams and process group, and gets the
 * signals that are sent to takt.
 *
 * Threads: for a program with one thread, since it blocks signals and reaps every child. */
#ifndef TAKT_LAUNCH_PROCESS_H
#define TAKT_LAUNCH_PROCESS_H

#include <signal.h>
#include <sys/types.h>

#include "base/error.h"

typedef struct takt_process {
    pid_t pid;
    sigset_t mask_before;
    int last_signal; /* the last one that asked takt to end, or 0 */
} takt_process;

/* `settings` holds NAME=VALUE strings to add to the environment. Both lists end with NULL. Whether
 * or not it succeeds, end with takt_process_release. */
takt_error takt_process_start(takt_process *process, char *const *command, char *const *settings);

/* Returns the command's exit status, or 128+N for signal N. */
int takt_process_wait(takt_process *process);

/* Whether `pid` was started by the command and outlived it. */
bool takt_process_is_orphan(pid_t pid);

/* If takt was asked to end, which may have reached only such an orphan's parent, ends the orphan
 * too and waits for it. */
void takt_process_end_orphan(takt_process *process, pid_t pid);

/* Lets signals act on takt again. */
void takt_process_release(takt_process *process);

#endif
