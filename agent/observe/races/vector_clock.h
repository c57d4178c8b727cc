/* What is known to have happened before some point of a run: a set of watched accesses, each named
 * by its number. It does the job of a vector clock, but holds only the accesses that a later one
 * may still be compared with, so tasks that have come and gone leave nothing in it.
 *
 * Threads: no lock. Memory: a vector clock is shared, and counts its holders; NULL is the empty
 * one. When memory runs out a vector clock forgets. */
#ifndef TAKT_AGENT_OBSERVE_RACES_VECTOR_CLOCK_H
#define TAKT_AGENT_OBSERVE_RACES_VECTOR_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct takt_vector_clock takt_vector_clock;

/* Adds a new access, and returns its number, which is never 0. */
uint64_t takt_vector_clock_add_new(takt_vector_clock **clock);
/* No vector clock need hold this access any longer. Accepts 0. */
void takt_vector_clock_retire(uint64_t access);

bool takt_vector_clock_has(const takt_vector_clock *clock, uint64_t access);
void takt_vector_clock_merge(takt_vector_clock **into, takt_vector_clock *from);
void takt_vector_clock_free(takt_vector_clock *clock);

#endif
