/* The debugger's text commands, for any front end that has a line to run.
 *
 * Threads: as the session. Memory: the caller owns the console, and frees its `text`. */
#ifndef TAKT_DEBUGGER_COMMANDS_H
#define TAKT_DEBUGGER_COMMANDS_H

#include "debugger/session.h"

typedef struct takt_console {
    takt_session *session;
    takt_buffer text; /* commands add whole lines, with the program's text escaped */
    bool has_colour;
    /* A command that moves only begins to. The caller works, then calls takt_console_arrive. */
    bool leaves_moving;
    bool wants_to_quit;
} takt_console;

takt_error takt_console_run(takt_console *console, const char *line);

/* What a new session says first. */
takt_error takt_console_greet(takt_console *console);
/* Says why the last move ended, and which turn is next. */
takt_error takt_console_arrive(takt_console *console);

/* Adds to `words` a line for each word that could take the place of the last one of `line`. */
void takt_console_complete(takt_console *console, const char *line, takt_buffer *words);

#endif
