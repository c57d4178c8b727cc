/* Finds the name that a user most likely meant. Memory: the strings are borrowed. */
#ifndef TAKT_BASE_SUGGEST_H
#define TAKT_BASE_SUGGEST_H

#include <stddef.h>

/* Start with `typed` alone set, offer every name, then read `nearest`. */
typedef struct takt_suggestion {
    const char *typed;
    const char *nearest;
    size_t distance;
} takt_suggestion;

void takt_suggestion_offer(takt_suggestion *suggestion, const char *name);

/* The nearest of `names`, which ends with NULL. */
const char *takt_suggest(const char *typed, const char *const *names);

#endif
