/* What a turn prints on standard output and standard error, as hashes that a replay must match.
 * Lines of a stack trace are left out, since a replay runs on other threads. */
#ifndef TAKT_AGENT_HOOKS_JDK_PRINTING_H
#define TAKT_AGENT_HOOKS_JDK_PRINTING_H

#include "agent/core/part.h"

void takt_printing_load(takt_setup *setup);

/* The line that the calling thread is having checked, made safe for a terminal; or nothing. */
void takt_printing_append_line(takt_buffer *text);

#endif
