/* takt's own words, which go to standard error, safe for a terminal. */
#ifndef TAKT_CLI_SPEECH_H
#define TAKT_CLI_SPEECH_H

#include "base/error.h"

void takt_say(const char *format, ...) TAKT_PRINTF(1, 2);

/* `path` without the current folder, if it is in there. Borrowed from `path`. */
const char *takt_short_path(const char *path);

#endif
