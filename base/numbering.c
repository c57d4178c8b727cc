#include "base/numbering.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"

enum {
    FIRST_CAPACITY = 64,
    LARGEST_CAPACITY = 1 << 30
};

static uint32_t *slot_of(const takt_numbering *numbering, uint64_t key) {
    uint32_t mask = numbering->capacity * 2 - 1;
    uint32_t at = (uint32_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15U) >> 32) & mask;
    while (numbering->slots[at] && numbering->keys[numbering->slots[at] - 1] != key)
        at = (at + 1) & mask;
    return &numbering->slots[at];
}

static bool grow(takt_numbering *numbering) {
    if (numbering->capacity == LARGEST_CAPACITY)
        return false;
    uint32_t capacity = numbering->capacity ? numbering->capacity * 2 : FIRST_CAPACITY;
    uint64_t *keys = realloc(numbering->keys, capacity * sizeof *keys);
    if (!keys)
        return false;
    numbering->keys = keys;
    uint32_t *slots = calloc((size_t)capacity * 2, sizeof *slots);
    if (!slots)
        return false;
    free(numbering->slots);
    numbering->slots = slots;
    numbering->capacity = capacity;
    for (uint32_t i = 0; i < numbering->count; i++)
        *slot_of(numbering, keys[i]) = i + 1;
    return true;
}

uint32_t takt_numbering_find(const takt_numbering *numbering, uint64_t key) {
    return numbering->count ? *slot_of(numbering, key) : 0;
}

uint32_t takt_numbering_add(takt_numbering *numbering, uint64_t key) {
    if (numbering->count == numbering->capacity && !takt_numbering_find(numbering, key))
        grow(numbering);
    uint32_t *slot = numbering->slots ? slot_of(numbering, key) : NULL;
    if (!slot || *slot || numbering->count == numbering->capacity)
        return slot ? *slot : 0;
    *slot = numbering->count + 1;
    numbering->keys[numbering->count] = key;
    return ++numbering->count;
}

void takt_numbering_clear(takt_numbering *numbering) {
    if (numbering->count)
        memset(numbering->slots, 0, (size_t)numbering->capacity * 2 * sizeof *numbering->slots);
    numbering->count = 0;
}

void takt_numbering_free(takt_numbering *numbering) {
    free(numbering->keys);
    free(numbering->slots);
    *numbering = (takt_numbering){0};
}

takt_bytes takt_text_numbering_at(const takt_text_numbering *numbering, uint32_t number) {
    return ((const takt_bytes *)numbering->texts.data)[number - 1];
}

uint32_t takt_text_numbering_add(takt_text_numbering *numbering, const char *text, size_t length) {
    /* Texts whose hashes collide take the next free key. */
    uint64_t key = takt_hash_text(text, length);
    for (uint32_t number; (number = takt_numbering_find(&numbering->hashes, key)); key++) {
        takt_bytes known = takt_text_numbering_at(numbering, number);
        if (known.size == length && memcmp(known.data, text, length) == 0)
            return number;
    }
    takt_bytes *entry = takt_array_at(&numbering->texts, numbering->hashes.count, sizeof *entry);
    char *copy = takt_arena_text(&numbering->arena, text, length);
    if (!entry || !copy)
        return 0;
    *entry = (takt_bytes){(const uint8_t *)copy, length};
    return takt_numbering_add(&numbering->hashes, key);
}

void takt_text_numbering_free(takt_text_numbering *numbering) {
    takt_numbering_free(&numbering->hashes);
    takt_buffer_free(&numbering->texts);
    takt_arena_free(&numbering->arena);
}

void *takt_array_at(takt_buffer *array, size_t index, size_t size) {
    size_t end = (index + 1) * size;
    if (end > array->size) {
        size_t more = end - array->size;
        void *room = takt_buffer_extend(array, more);
        if (!room)
            return NULL;
        memset(room, 0, more);
    }
    return array->data + index * size;
}
