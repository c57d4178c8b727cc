/* Joins steps to the effects that caused them: it holds a record for an effect from the step that
 * makes it until one that names it by `sender` and `ordinal`.
 *
 * A record is any struct that begins with a takt_effect_id. Records lie side by side, in the order
 * in which they were added until one is removed.
 *
 * Threads: no lock. Memory: a zeroed map is empty and ready, and _free leaves it so. A pointer to a
 * record lasts until the map next changes. */
#ifndef TAKT_IPC_EFFECT_MAP_H
#define TAKT_IPC_EFFECT_MAP_H

#include <stddef.h>

#include "ipc/step.h"

typedef struct takt_effect_id {
    takt_id sender;
    uint64_t ordinal;
} takt_effect_id;

static inline takt_effect_id takt_step_cause(const takt_step *step) {
    return (takt_effect_id){step->sender, step->ordinal};
}

typedef struct takt_effect_map {
    uint8_t *records;
    uint32_t *slots; /* a hash table of their numbers */
    uint32_t count, slot_count;
    size_t record_size;
} takt_effect_map;

/* The effect's record, which if it is new is zero but for its id. NULL when memory runs out.
 * `size` is that of a record, and the same in every call. */
void *takt_effect_map_add(takt_effect_map *map, takt_effect_id id, size_t size);

/* The number of the effect's record, from 1; or 0 if it has none. */
uint32_t takt_effect_map_number(const takt_effect_map *map, takt_effect_id id);

/* NULL for 0. */
static inline void *takt_effect_map_at(const takt_effect_map *map, uint32_t number) {
    return number ? map->records + (number - 1) * map->record_size : NULL;
}

static inline void *takt_effect_map_find(const takt_effect_map *map, takt_effect_id id) {
    return takt_effect_map_at(map, takt_effect_map_number(map, id));
}

/* Moves the effect's record to `out`. If it has none, returns false and leaves `out` as it is. */
bool takt_effect_map_take(takt_effect_map *map, takt_effect_id id, void *out);

/* Not every effect is taken up. This asks `keeps` once about each record, removes those that it
 * refuses, and gives back their memory. `keeps` frees whatever a refused record owns. */
void takt_effect_map_sweep(takt_effect_map *map, bool (*keeps)(void *context, void *record),
                           void *context);

/* Whether one more record would make it grow, which is a time to sweep. */
bool takt_effect_map_is_full(const takt_effect_map *map);

/* The bytes that it has allocated. */
size_t takt_effect_map_size(const takt_effect_map *map);

/* Replaces the records of `to` with those of another map. False when memory runs out. */
bool takt_effect_map_copy(takt_effect_map *to, const takt_effect_map *from);

void takt_effect_map_free(takt_effect_map *map);

#endif
