/* The table of commands, and the way from a command line to one of them. */
#ifndef TAKT_CLI_DISPATCH_H
#define TAKT_CLI_DISPATCH_H

#include "cli/command.h"

#define TAKT_PURPOSE                                                                               \
    "Records and replays Akka and Pekko programs, and profiles any JVM program in bytecodes."

/* In the order of the help, the man page and the completions. Ended by NULL. */
extern const takt_command *const TAKT_COMMANDS[];

/* NULL if there is none of that name. */
const takt_command *takt_command_named(const char *name);

/* Does what `words` ask, and returns the exit status. They follow `takt`, and end with NULL. */
int takt_dispatch(char **words);

#endif
