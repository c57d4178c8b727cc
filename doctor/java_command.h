/* What a `java` command line says of its JVM and class path.
 *
 * Memory: the words are borrowed. */
#ifndef TAKT_DOCTOR_JAVA_COMMAND_H
#define TAKT_DOCTOR_JAVA_COMMAND_H

#include "base/buffer.h"

typedef struct takt_java_command {
    const char *java;
    takt_buffer class_path; /* with the module path and the jar of -jar */
    takt_buffer flags;      /* of const char *: those that only tune the JVM */
    takt_buffer left_out;   /* of const char *: other agents, and files of more arguments */
} takt_java_command;

/* `words` end with NULL. Whether or not it succeeds, end with takt_java_command_free. */
takt_error takt_java_command_read(takt_java_command *command, char *const *words);
void takt_java_command_free(takt_java_command *command);

void takt_java_command_add_path(takt_java_command *command, const char *class_path);

#endif
