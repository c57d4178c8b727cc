/* Many allocations that are freed together.
 *
 * Threads: no lock. Memory: a zeroed takt_arena is empty and ready. */
#ifndef TAKT_BASE_ARENA_H
#define TAKT_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct takt_arena {
    struct takt_arena_chunk *newest;
    unsigned char *next;
    size_t left;
    bool failed; /* an allocation has, since the last _reset */
} takt_arena;

/* Zeroed and aligned for any type. NULL when memory runs out or the size overflows. */
void *takt_arena_alloc(takt_arena *arena, size_t count, size_t size);

/* A terminated copy of `length` bytes, or NULL. */
char *takt_arena_text(takt_arena *arena, const char *text, size_t length);

/* Ends every allocation, but keeps some memory for the next ones. */
void takt_arena_reset(takt_arena *arena);

/* Leaves the arena empty and ready again. */
void takt_arena_free(takt_arena *arena);

#endif
