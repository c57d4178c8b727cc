#include "ipc/effect_map.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Powers of two. */
    FEWEST_SLOTS = 64,
    MOST_SLOTS = 1 << 30,
};

static uint32_t capacity_of(uint32_t slot_count) {
    return slot_count / 4 * 3;
}

static takt_effect_id id_at(const takt_effect_map *map, uint32_t number) {
    return *(const takt_effect_id *)(map->records + (number - 1) * map->record_size);
}

/* Spreads a sender's consecutive ordinals evenly. */
static uint32_t home_of(const takt_effect_map *map, takt_effect_id id) {
    const uint64_t GOLDEN = 0x9e3779b97f4a7c15U;
    return (uint32_t)((id.sender * GOLDEN + id.ordinal) * GOLDEN >> 32) & (map->slot_count - 1);
}

/* The slot that has the effect, or the free one where it belongs. */
static uint32_t slot_of(const takt_effect_map *map, takt_effect_id id) {
    uint32_t at = home_of(map, id);
    for (; map->slots[at]; at = (at + 1) & (map->slot_count - 1)) {
        takt_effect_id held = id_at(map, map->slots[at]);
        if (held.sender == id.sender && held.ordinal == id.ordinal)
            break;
    }
    return at;
}

static void index_records(takt_effect_map *map) {
    memset(map->slots, 0, map->slot_count * sizeof *map->slots);
    for (uint32_t number = 1; number <= map->count; number++) {
        uint32_t at = home_of(map, id_at(map, number));
        while (map->slots[at])
            at = (at + 1) & (map->slot_count - 1);
        map->slots[at] = number;
    }
}

static size_t size_with(uint32_t slot_count, size_t record_size) {
    return capacity_of(slot_count) * record_size + slot_count * sizeof(uint32_t);
}

/* One block holds the records and then the slots, which are left to be filled. */
static bool resize(takt_effect_map *map, uint32_t slot_count) {
    uint8_t *block = realloc(map->records, size_with(slot_count, map->record_size));
    if (!block)
        return false;
    map->records = block;
    map->slots = (uint32_t *)(block + capacity_of(slot_count) * map->record_size);
    map->slot_count = slot_count;
    return true;
}

uint32_t takt_effect_map_number(const takt_effect_map *map, takt_effect_id id) {
    return map->count ? map->slots[slot_of(map, id)] : 0;
}

bool takt_effect_map_is_full(const takt_effect_map *map) {
    return map->count == capacity_of(map->slot_count);
}

void *takt_effect_map_add(takt_effect_map *map, takt_effect_id id, size_t size) {
    map->record_size = size;
    if (takt_effect_map_is_full(map) && !takt_effect_map_number(map, id)) {
        if (map->slot_count == MOST_SLOTS ||
            !resize(map, map->slot_count ? 2 * map->slot_count : FEWEST_SLOTS))
            return NULL;
        index_records(map);
    }
    uint32_t *slot = &map->slots[slot_of(map, id)];
    if (*slot)
        return takt_effect_map_at(map, *slot);
    takt_effect_id *record = memset(map->records + map->count * size, 0, size);
    *record = id;
    *slot = ++map->count;
    return record;
}

/* Closes the gap, so that no search ends early. */
static void free_slot(takt_effect_map *map, uint32_t gap) {
    uint32_t mask = map->slot_count - 1;
    for (uint32_t at = (gap + 1) & mask; map->slots[at]; at = (at + 1) & mask) {
        uint32_t home = home_of(map, id_at(map, map->slots[at]));
        if (((at - home) & mask) >= ((at - gap) & mask)) {
            map->slots[gap] = map->slots[at];
            gap = at;
        }
    }
    map->slots[gap] = 0;
}

bool takt_effect_map_take(takt_effect_map *map, takt_effect_id id, void *out) {
    if (!map->count)
        return false;
    uint32_t slot = slot_of(map, id), number = map->slots[slot];
    void *record = takt_effect_map_at(map, number);
    if (!record)
        return false;
    memcpy(out, record, map->record_size);
    free_slot(map, slot);
    if (number != map->count) {
        map->slots[slot_of(map, id_at(map, map->count))] = number;
        memcpy(record, takt_effect_map_at(map, map->count), map->record_size);
    }
    map->count--;
    return true;
}

void takt_effect_map_sweep(takt_effect_map *map, bool (*keeps)(void *context, void *record),
                           void *context) {
    if (!map->slot_count)
        return;
    size_t size = map->record_size;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < map->count; i++)
        if (keeps(context, map->records + i * size))
            memmove(map->records + kept++ * size, map->records + i * size, size);
    map->count = kept;
    /* Half empty, so that sweeping whenever it is full takes constant time a record. Should
     * resizing fail, the old block still holds them. */
    uint32_t slot_count = FEWEST_SLOTS;
    while (slot_count < 2 * kept && slot_count < MOST_SLOTS)
        slot_count *= 2;
    resize(map, slot_count);
    index_records(map);
}

size_t takt_effect_map_size(const takt_effect_map *map) {
    return size_with(map->slot_count, map->record_size);
}

bool takt_effect_map_copy(takt_effect_map *to, const takt_effect_map *from) {
    takt_effect_map_free(to);
    if (!from->count)
        return true;
    to->record_size = from->record_size;
    if (!resize(to, from->slot_count))
        return false;
    to->count = from->count;
    memcpy(to->records, from->records, from->count * from->record_size);
    memcpy(to->slots, from->slots, from->slot_count * sizeof *from->slots);
    return true;
}

void takt_effect_map_free(takt_effect_map *map) {
    free(map->records);
    *map = (takt_effect_map){0};
}
