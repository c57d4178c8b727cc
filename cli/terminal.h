/* Reads the debugger's commands: with editing, history and completion on a terminal, and as plain
 * lines from anything else.
 *
 * Threads: one. Memory: a line lives until the next is read. */
#ifndef TAKT_CLI_TERMINAL_H
#define TAKT_CLI_TERMINAL_H

#include "debugger/commands.h"

typedef struct takt_terminal takt_terminal;

/* NULL when memory runs out. */
takt_terminal *takt_terminal_new(takt_console *console);
void takt_terminal_free(takt_terminal *terminal);

/* NULL at the end of the input, and "" for a line that a signal cut short. */
const char *takt_terminal_read(takt_terminal *terminal);

#endif
