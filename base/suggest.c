#include "base/suggest.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST = 32
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static int differ(char a, char b) {
    return tolower((unsigned char)a) != tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST);
    size_t columns = strnlen(b, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + (size_t)differ(a[i - 1], b[j - 1]);
            best = smaller(best, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && !differ(a[i - 1], b[j - 2]) && !differ(a[i - 2], b[j - 1]))
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

void takt_suggestion_offer(takt_suggestion *suggestion, const char *name) {
    size_t distance = edit_distance(suggestion->typed, name);
    /* "prof" and "output" are far from "profile" and "out" by edits, but plain in meaning. */
    size_t shared = smaller(strlen(suggestion->typed), strlen(name));
    if (shared >= 3 && strncasecmp(suggestion->typed, name, shared) == 0)
        distance = smaller(distance, 1);
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}

const char *takt_suggest(const char *typed, const char *const *names) {
    takt_suggestion suggestion = {.typed = typed};
    for (; *names; names++)
        takt_suggestion_offer(&suggestion, *names);
    return suggestion.nearest;
}
