/* The runs that reached something new, and the ways in which each could have gone otherwise.
 *
 * What is new is a *succession* (contacts.h) that no run had before, or none had so often; and
 * less so, a new history of some place. A *departure* from such a run lets the second party of a
 * contact in earlier. It is skipped if some run has had, or is planned to have, that very history
 * at that place.
 *
 * Threads: no lock. Memory: a zeroed corpus is empty and ready. It takes up to some 200 MB. */
#ifndef TAKT_SEARCH_CORPUS_H
#define TAKT_SEARCH_CORPUS_H

#include "search/shared_sites.h"

typedef struct takt_corpus {
    takt_numbering successions;
    takt_numbering histories;
    takt_buffer models;
} takt_corpus;

typedef enum takt_novelty {
    TAKT_NOTHING_NEW,
    TAKT_NEW_HISTORY,
    TAKT_NEW_SUCCESSION,
} takt_novelty;

/* `shared` has been told of `found` already. */
takt_error takt_corpus_add(takt_corpus *corpus, const takt_trial *trial, const takt_contacts *found,
                           const takt_shared_sites *shared, takt_novelty *novelty);
void takt_corpus_free(takt_corpus *corpus);

/* Has `trial` follow a run up to a departure, with that run's seed and switch level. False, with
 * `trial` untouched, if none is left. */
bool takt_corpus_vary(takt_corpus *corpus, takt_random *dice, takt_trial *trial);

#endif
