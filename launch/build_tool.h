/* Commands of Maven, Gradle and sbt. */
#ifndef TAKT_LAUNCH_BUILD_TOOL_H
#define TAKT_LAUNCH_BUILD_TOOL_H

#include "base/arena.h"

/* The command that runs only the suite of this class name, where `command` runs a build's tests.
 * Any other command is returned as it is. Both end with NULL; `arena` owns a new one. */
char *const *takt_command_for_suite(char *const *command, const char *suite, takt_arena *arena);

#endif
