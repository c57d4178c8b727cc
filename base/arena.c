#include "base/arena.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_SIZE = 60 * 1024,
    ALIGNMENT = alignof(max_align_t)
};

struct takt_arena_chunk {
    struct takt_arena_chunk *older;
    alignas(max_align_t) unsigned char bytes[];
};

static bool grow(takt_arena *arena, size_t needed) {
    size_t size = needed > CHUNK_SIZE ? needed : CHUNK_SIZE;
    struct takt_arena_chunk *chunk = malloc(sizeof *chunk + size);
    arena->failed |= !chunk;
    if (!chunk)
        return false;
    chunk->older = arena->newest;
    *arena =
        (takt_arena){.newest = chunk, .next = chunk->bytes, .left = size, .failed = arena->failed};
    return true;
}

void *takt_arena_alloc(takt_arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
        return NULL;
    size_t padded = total ? (total + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (padded > arena->left && !grow(arena, padded))
        return NULL;
    void *memory = arena->next;
    arena->next += padded;
    arena->left -= padded;
    return memset(memory, 0, total);
}

char *takt_arena_text(takt_arena *arena, const char *text, size_t length) {
    char *copy = takt_arena_alloc(arena, length + 1, 1);
    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

void takt_arena_reset(takt_arena *arena) {
    struct takt_arena_chunk *kept = arena->newest;
    arena->failed = false;
    if (!kept)
        return;
    size_t size = (size_t)(arena->next - kept->bytes) + arena->left;
    arena->newest = kept->older;
    takt_arena_free(arena);
    kept->older = NULL;
    *arena = (takt_arena){.newest = kept, .next = kept->bytes, .left = size};
}

void takt_arena_free(takt_arena *arena) {
    while (arena->newest) {
        struct takt_arena_chunk *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    *arena = (takt_arena){0};
}
