/* What is known to have happened before some point of a run: a set of watched accesses, each named
 * by its number. It does the job of a vector clock, but holds only the accesses that a later one
 * may still be compared with, so tasks that have come and gone leave nothing in it.
 *
 * Threads: no lock. Memory: a past is shared, and counts its holders; NULL is the empty one. When
 * memory runs out a past forgets. */
#ifndef TAKT_AGENT_OBSERVE_RACES_PAST_H
#define TAKT_AGENT_OBSERVE_RACES_PAST_H

#include <stdbool.h>
#include <stdint.h>

typedef struct takt_past takt_past;

/* Adds a new access, and returns its number, which is never 0. */
uint64_t takt_past_add_new(takt_past **past);
/* No past need hold this access any longer. Accepts 0. */
void takt_past_retire(uint64_t access);

bool takt_past_has(const takt_past *past, uint64_t access);
void takt_past_merge(takt_past **into, takt_past *from);
void takt_past_free(takt_past *past);

#endif
