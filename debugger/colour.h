/* Colours as users write them, for marks and display settings. Threads: any. */
#ifndef TAKT_DEBUGGER_COLOUR_H
#define TAKT_DEBUGGER_COLOUR_H

#include <stdint.h>

#include "base/error.h"

/* The names of colours, ended by NULL. */
extern const char *const TAKT_COLOURS[];

/* Takes one of those names, #rgb or #rrggbb. */
takt_error takt_colour_parse(const char *text, uint32_t *rgb);

#endif
