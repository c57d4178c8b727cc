/* Who may talk to the viewer's server. Threads: any, once the guard is made. */
#ifndef TAKT_DEBUGGER_WEB_GUARD_H
#define TAKT_DEBUGGER_WEB_GUARD_H

#include "base/error.h"

enum {
    TAKT_TOKEN_LENGTH = 32
};

typedef struct takt_guard {
    char token[TAKT_TOKEN_LENGTH + 1];
    const char *host; /* the name that the user gave the server, or NULL; borrowed */
    bool has_tls;
} takt_guard;

/* Draws the token. */
takt_error takt_guard_init(takt_guard *guard, const char *host, bool has_tls);

/* Why a request is refused, or NULL. Each argument is "" if the request lacks it. */
const char *takt_guard_refusal(const takt_guard *guard, const char *token, const char *host,
                               const char *origin);

#endif
