/* How often each key has come. Threads: no lock. Memory: a zeroed value is empty and ready. */
#ifndef TAKT_SEARCH_COUNTS_H
#define TAKT_SEARCH_COUNTS_H

#include "base/numbering.h"

typedef struct takt_counts {
    takt_numbering keys;
    takt_buffer counts;
} takt_counts;

/* Gives the new count, or 0 when memory runs out. */
static inline uint32_t takt_counts_add(takt_counts *all, uint64_t key) {
    uint32_t number = takt_numbering_add(&all->keys, key);
    uint32_t *count = number ? takt_array_at(&all->counts, number - 1, sizeof *count) : NULL;
    return count ? ++*count : 0;
}

static inline uint32_t takt_counts_of(const takt_counts *all, uint64_t key) {
    uint32_t number = all->counts.failed ? 0 : takt_numbering_find(&all->keys, key);
    return number ? ((const uint32_t *)all->counts.data)[number - 1] : 0;
}

static inline void takt_counts_free(takt_counts *all) {
    takt_numbering_free(&all->keys);
    takt_buffer_free(&all->counts);
}

#endif
