/* Finds out what takt can do on one JVM and class path, by trying it on a small program of its own.
 *
 * Threads: for a program with one thread, since it forks. Memory: a check is lent for the call. */
#ifndef TAKT_DOCTOR_DOCTOR_H
#define TAKT_DOCTOR_DOCTOR_H

#include "doctor/java_command.h"

typedef enum takt_health {
    TAKT_HEALTH_OK,
    TAKT_HEALTH_WARNING, /* takt works, within a limit that the user should know */
    TAKT_HEALTH_FAULT,
} takt_health;

typedef struct takt_check {
    takt_health health;
    const char *subject;
    const char *detail;
} takt_check;

typedef void takt_check_listener(void *context, takt_check check);

/* Tells of each check as soon as it is made. An error means that the checks could not be made. */
takt_error takt_doctor_examine(const takt_java_command *command, takt_check_listener *listener,
                               void *context);

#endif
