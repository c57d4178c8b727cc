/* Lists the orders of a program's steps that differ in more than steps that commute.
 *
 * Two steps *conflict* if both put a message into one mailbox; if one stops, suspends or restarts
 * an actor, and the other is a turn of that actor; if both print, or use a lock, atomic or the
 * like; or if one is a task or thread that runs the program's code, and so could reach any field.
 * For each run that it learns of, it plans the reversal of each conflict that nothing else orders,
 * and for each deadline that a late machine would reach, a run that does and one that does not.
 * A plan is dropped if a run has already had its conflicts in that order. When none is left, all is
 * covered.
 *
 * Threads: no lock. Memory: it grows with the runs and their conflicts. */
#ifndef TAKT_SEARCH_EXHAUSTIVE_H
#define TAKT_SEARCH_EXHAUSTIVE_H

#include "search/trial.h"

typedef struct takt_exhaustive takt_exhaustive;

/* NULL when memory runs out. */
takt_exhaustive *takt_exhaustive_new(void);
void takt_exhaustive_free(takt_exhaustive *search);

/* `trial` was guided, and paused often. */
takt_error takt_exhaustive_learn(takt_exhaustive *search, const takt_trial *trial);

/* Hands over the hint steps of an order that is still to be run. False if there is none. */
bool takt_exhaustive_next(takt_exhaustive *search, takt_buffer *hint_steps);

/* Whether no plan is left, and no run was too long to take in whole. */
bool takt_exhaustive_is_complete(takt_exhaustive *search);

#endif
