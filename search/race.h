/* Finds the two events whose order decides a failure.
 *
 * It takes an order that fails and one that does not, and bisects the way between them down to two
 * orders that differ by one swap of neighbours. Both have been run, so the pair is no guess.
 *
 * Memory: a zeroed race is empty. */
#ifndef TAKT_SEARCH_RACE_H
#define TAKT_SEARCH_RACE_H

#include "search/narration.h"
#include "search/search.h"

typedef enum takt_race_verdict {
    TAKT_RACE_UNKNOWN,  /* it was not looked for, or not found */
    TAKT_RACE_FOUND,    /* the run fails if `first` comes before `second`, and not otherwise */
    TAKT_RACE_NO_ORDER, /* it failed in every order that was tried */
} takt_race_verdict;

typedef struct takt_race {
    takt_race_verdict verdict;
    takt_telling first, second;
    uint64_t orders_tried;
} takt_race;

/* `failed` is a seeded run's, and `replayed` its replay, whose lines and turns are told. */
takt_error takt_race_find(takt_search *search, const takt_trial *failed, const takt_trial *replayed,
                          takt_race *race);
void takt_race_free(takt_race *race);

#endif
