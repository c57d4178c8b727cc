/* The man page, made from the tables of commands and options. */
#ifndef TAKT_CLI_MANUAL_H
#define TAKT_CLI_MANUAL_H

#include "base/buffer.h"

/* Appends takt(1), in roff. */
void takt_manual_write(takt_buffer *page);

#endif
