/* Completes a command line from the table of commands, for the scripts in packaging/completions. */
#ifndef TAKT_CLI_COMPLETION_H
#define TAKT_CLI_COMPLETION_H

#include "base/buffer.h"

/* `words` follow `takt` and end with NULL; the last is the one being typed. The answer's first line
 * is `files`, or `command N` if CMD starts at words[N], or `words`. After `words`, each line is a
 * candidate, a tab, and its help. */
void takt_complete(char **words, takt_buffer *answer);

#endif
