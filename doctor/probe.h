/* Runs TaktProbe.java on a JVM and class path, in a temporary folder of its own.
 *
 * Memory: the probe owns the results of its last run. */
#ifndef TAKT_DOCTOR_PROBE_H
#define TAKT_DOCTOR_PROBE_H

#include "doctor/java_command.h"

typedef struct takt_probe {
    const takt_java_command *command;
    takt_buffer folder;
    takt_buffer path; /* the last that takt_probe_path gave */

    int status; /* its own, or 128+N for signal N */
    takt_buffer output, errors;
} takt_probe;

/* Whether or not it succeeds, end with takt_probe_free, which removes the folder. */
takt_error takt_probe_init(takt_probe *probe, const takt_java_command *command);
void takt_probe_free(takt_probe *probe);

/* A file in the folder. Valid until the probe's next call. */
const char *takt_probe_path(takt_probe *probe, const char *name);

/* `job` is the probe's argument. `setting` is NULL, or NAME=VALUE for the environment. A JVM that
 * takes two minutes is ended by SIGALRM. */
takt_error takt_probe_run(takt_probe *probe, const char *job, char *setting);

#endif
