/* A command that runs under the agent beside takt: in a process group of its own, with no standard
 * input, and with its output going to takt. It dies with takt.
 *
 * Threads: start it from the thread that lives longest, since the kernel ties it to that one.
 * Memory: a zeroed child is not running. */
#ifndef TAKT_LAUNCH_CHILD_H
#define TAKT_LAUNCH_CHILD_H

#include <sys/types.h>

#include "launch/adaptation.h"
#include "launch/launch.h"

typedef struct takt_child_plan {
    const char *agent;
    const takt_options *options; /* settled, with absolute paths */
    char *const *command;
    const char *jvm_flags; /* may be NULL */
    bool is_warm;          /* it gets a channel, as in ipc/warm_channel.h */
} takt_child_plan;

typedef struct takt_child {
    pid_t pid; /* 0 while it is not running */
    /* takt's ends, which never block; -1 if there is none. */
    int output, errors, channel;
    bool has_ended;
    int status; /* then: its own, or 128+N for signal N */
    takt_buffer verdict_setting;
    char *verdict_file;
    int verdicts; /* keeps that file if it lies in memory; or -1 */
    takt_adaptation adapted;
} takt_child;

takt_error takt_child_start(takt_child *child, const takt_child_plan *plan);

/* Does not wait. Once this is true, whatever else was in its group has been killed. */
bool takt_child_has_ended(takt_child *child);

/* Gives the verdicts since the last call. End with takt_launch_result_free. */
takt_error takt_child_collect(takt_child *child, takt_launch_result *result);

/* Kills it and its group, waits, and leaves it zeroed. */
void takt_child_stop(takt_child *child);

#endif
