/* The three front ends of `takt view`. Threads: each runs on the session's thread until it is done.
 */
#ifndef TAKT_DEBUGGER_WEB_WEB_H
#define TAKT_DEBUGGER_WEB_WEB_H

#include "debugger/web/cast.h"
#include "debugger/web/server.h"

typedef struct takt_web_flags {
    volatile sig_atomic_t interrupted; /* the session's */
    volatile sig_atomic_t is_ending;   /* set both to make a front end return */
} takt_web_flags;

/* Does what the server's pages ask, and sends them frames. */
void takt_web_drive(takt_cast *cast, takt_server *server, takt_web_flags *flags);

/* One page that needs no server: all turns, or if they are too many those around the failure.
 * `summary` gets a sentence on what it holds. */
takt_error takt_web_write_offline(takt_cast *cast, takt_buffer *page, takt_buffer *summary);

/* Speaks the protocol of iDEA's Unity viewer with one client after another. */
void takt_idea_serve(takt_cast *cast, int listener, takt_web_flags *flags);

#endif
