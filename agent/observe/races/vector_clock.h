/* What is known to have happened before some point of a run.
 *
 * Accesses happen in *moments*. The moments of a *strand* follow one another, so a clock need only
 * hold the latest that it knows of each. An owner keeps a strand while it lives, and then leaves it
 * to one that comes after it, so tasks that come and go in order do not make clocks grow.
 *
 * Threads: no lock. Memory: a vector clock is shared, and counts its holders; NULL is the empty
 * one. When memory runs out a vector clock forgets. */
#ifndef TAKT_AGENT_OBSERVE_RACES_VECTOR_CLOCK_H
#define TAKT_AGENT_OBSERVE_RACES_VECTOR_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct takt_vector_clock takt_vector_clock;

typedef struct takt_moment {
    uint32_t strand; /* 0 for none */
    uint32_t time;
} takt_moment;

/* Adds the moment after `last`, which is the owner's own, or zeroed. Zeroed when memory runs out.
 */
takt_moment takt_vector_clock_tick(takt_vector_clock **clock, takt_moment last);
/* The owner whose last moment this was has ended. */
void takt_vector_clock_leave(takt_moment last);

bool takt_vector_clock_has(const takt_vector_clock *clock, takt_moment moment);
void takt_vector_clock_merge(takt_vector_clock **into, takt_vector_clock *from);
void takt_vector_clock_free(takt_vector_clock *clock);

#endif
