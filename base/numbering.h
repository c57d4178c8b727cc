/* Gives keys the numbers 1, 2, 3 and so on, in the order in which they are first seen, so that
 * what belongs to them can live in plain arrays.
 *
 * Threads: no lock. Memory: a zeroed value is empty and ready, and _free leaves it so. */
#ifndef TAKT_BASE_NUMBERING_H
#define TAKT_BASE_NUMBERING_H

#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"

typedef struct takt_numbering {
    uint64_t *keys; /* the key with number N is at N - 1 */
    uint32_t *slots;
    uint32_t count;
    uint32_t capacity; /* of `keys`; there are twice as many slots */
} takt_numbering;

/* 0 when memory runs out. */
uint32_t takt_numbering_add(takt_numbering *numbering, uint64_t key);

/* 0 if the key has no number. */
uint32_t takt_numbering_find(const takt_numbering *numbering, uint64_t key);

/* Forgets the keys and keeps the memory. */
void takt_numbering_clear(takt_numbering *numbering);
void takt_numbering_free(takt_numbering *numbering);

/* The same for runs of bytes, which are copied. */
typedef struct takt_text_numbering {
    takt_numbering hashes;
    takt_buffer texts; /* of takt_bytes */
    takt_arena arena;
} takt_text_numbering;

uint32_t takt_text_numbering_add(takt_text_numbering *numbering, const char *text, size_t length);

static inline uint32_t takt_text_numbering_count(const takt_text_numbering *numbering) {
    return numbering->hashes.count;
}

/* The copy has a terminator, and stays where it is until _free. */
takt_bytes takt_text_numbering_at(const takt_text_numbering *numbering, uint32_t number);
void takt_text_numbering_free(takt_text_numbering *numbering);

/* Element `index` of an array of `size`-byte elements in `array`, which grows with zeros to hold
 * it. NULL when memory runs out. */
void *takt_array_at(takt_buffer *array, size_t index, size_t size);

#endif
