/* A run as a partial order: what each of its steps accessed, and which steps had to come before it.
 * Only exhaustive.c includes this.
 *
 * A *stride* is a step that the scheduler chose, with those that followed it unasked. Strides are
 * numbered from 0. Memory: a zeroed value is empty. */
#ifndef TAKT_SEARCH_CONFLICTS_H
#define TAKT_SEARCH_CONFLICTS_H

#include "search/trial.h"

enum {
    TAKT_MOST_STRIDES = 16384
};

typedef struct takt_access {
    uint64_t object;
    uint64_t subject; /* names the access in any run */
    bool is_write;
    bool is_numbered; /* `object` holds only within this run */
} takt_access;

typedef struct takt_stride {
    uint32_t event; /* its first */
    uint32_t first_access, access_count;
} takt_stride;

typedef enum takt_reversal_kind {
    TAKT_REVERSE_RACE,        /* `early` could have come after `late` */
    TAKT_REVERSE_FORESTALLED, /* or after something that it kept from happening */
    TAKT_REVERSE_PUNCTUALITY, /* or after `hurried`, had the machine been late */
    TAKT_REVERSE_HURRY,       /* `early` could have waited for its deadline */
} takt_reversal_kind;

typedef struct takt_reversal {
    takt_reversal_kind kind;
    uint32_t early, late;
    takt_access missed; /* but for a race: what the other order has and this one lacks */
    takt_hint_step hurried;
} takt_reversal;

typedef struct takt_conflicts {
    takt_buffer strides, accesses, reversals;
    uint64_t *pasts; /* for each stride, a bit for each that had to come before it */
    size_t words;    /* in each of those sets */
    bool is_truncated;
} takt_conflicts;

takt_error takt_conflicts_find(takt_conflicts *conflicts, const takt_trial *trial);
void takt_conflicts_free(takt_conflicts *conflicts);

static inline uint32_t takt_stride_count(const takt_conflicts *conflicts) {
    return (uint32_t)(conflicts->strides.size / sizeof(takt_stride));
}

static inline takt_stride *takt_stride_at(const takt_conflicts *conflicts, uint32_t stride) {
    return (takt_stride *)conflicts->strides.data + stride;
}

static inline const takt_access *takt_accesses_of(const takt_conflicts *conflicts,
                                                  uint32_t stride) {
    return (const takt_access *)conflicts->accesses.data +
           takt_stride_at(conflicts, stride)->first_access;
}

static inline bool takt_stride_precedes(const takt_conflicts *conflicts, uint32_t early,
                                        uint32_t late) {
    return conflicts->pasts[late * conflicts->words + early / 64] >> early % 64 & 1;
}

#endif
