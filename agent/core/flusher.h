/* A thread, unknown to the JVM and deaf to signals, that calls a function once a second. */
#ifndef TAKT_AGENT_CORE_FLUSHER_H
#define TAKT_AGENT_CORE_FLUSHER_H

#include "base/error.h"

typedef struct takt_flusher takt_flusher;

takt_error takt_flusher_new(void (*flush)(void *context), void *context, takt_flusher **out);

/* Waits for a call in progress, unless it is made from one. */
void takt_flusher_free(takt_flusher *flusher);

#endif
