/* Writes to a file on a thread of its own, so that a slow disk holds up nobody else.
 *
 * Threads: one caller at a time. Memory: the spool copies what it is given. Results are 0 or an
 * errno value; after a write has failed, every call gives its cause. */
#ifndef TAKT_IPC_SPOOL_H
#define TAKT_IPC_SPOOL_H

#include <stddef.h>

typedef struct takt_spool takt_spool;

/* Takes a copy of `descriptor`. NULL if there is no thread or memory for it. */
takt_spool *takt_spool_new(int descriptor);

/* Never waits. Refuses with ENOBUFS if more than `most_waiting` bytes are still unwritten. */
int takt_spool_add(takt_spool *spool, const void *data, size_t size, size_t most_waiting);

/* Waits until all is written, or gives up with ETIMEDOUT after some seconds without progress. */
int takt_spool_drain(takt_spool *spool);

/* Drops what is unwritten. A thread that is stuck in a write frees the spool when that returns. */
void takt_spool_free(takt_spool *spool);

#endif
