/* The seeded generator (SplitMix64) and the hashes that ids and streams are derived with.
 *
 * A replay derives the recording's ids and random numbers again, so every result here is part of
 * the trace format. Threads: no lock. */
#ifndef TAKT_BASE_RANDOM_H
#define TAKT_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

/* Any state is a valid seed. */
typedef struct takt_random {
    uint64_t state;
} takt_random;

uint64_t takt_random_next(takt_random *random);

/* In [0, bound); 0 when `bound` is 0. */
uint64_t takt_random_below(takt_random *random, uint64_t bound);

/* A hash of an ordered pair, such as a creator's id and an ordinal. */
uint64_t takt_hash_pair(uint64_t first, uint64_t second);

uint64_t takt_hash_text(const char *text, size_t length);

static inline uint64_t takt_hash_bytes(takt_bytes text) {
    return takt_hash_text((const char *)text.data, text.size);
}

#endif
