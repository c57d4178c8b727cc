#include "agent/observe/races/vector_clock.h"

#include <stdlib.h>

#include "base/numbering.h"

struct takt_vector_clock {
    size_t holders;
    size_t count;
    uint64_t accesses[]; /* in rising order */
};

static uint64_t last_access;
static takt_buffer retired; /* a bit for each access */

void takt_vector_clock_retire(uint64_t access) {
    uint8_t *bits = access ? takt_array_at(&retired, access / 8, 1) : NULL;
    if (bits)
        *bits |= (uint8_t)(1U << access % 8);
}

static bool is_retired(uint64_t access) {
    return access / 8 < retired.size && retired.data[access / 8] >> access % 8 & 1;
}

void takt_vector_clock_free(takt_vector_clock *clock) {
    if (clock && --clock->holders == 0)
        free(clock);
}

static void add_all(takt_vector_clock **into, const uint64_t *more, size_t more_count) {
    const uint64_t *own = *into ? (*into)->accesses : NULL;
    size_t own_count = *into ? (*into)->count : 0;
    takt_vector_clock *both = malloc(sizeof *both + (own_count + more_count) * sizeof *more);
    if (!both)
        return;
    *both = (takt_vector_clock){.holders = 1};
    for (size_t i = 0, j = 0; i < own_count || j < more_count;) {
        uint64_t next = j == more_count || (i < own_count && own[i] < more[j]) ? own[i] : more[j];
        i += i < own_count && own[i] == next;
        j += j < more_count && more[j] == next;
        if (!is_retired(next))
            both->accesses[both->count++] = next;
    }
    takt_vector_clock_free(*into);
    *into = both;
}

uint64_t takt_vector_clock_add_new(takt_vector_clock **clock) {
    uint64_t access = ++last_access;
    add_all(clock, &access, 1);
    return access;
}

static int by_number(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

bool takt_vector_clock_has(const takt_vector_clock *clock, uint64_t access) {
    return clock && bsearch(&access, clock->accesses, clock->count, sizeof access, by_number);
}

void takt_vector_clock_merge(takt_vector_clock **into, takt_vector_clock *from) {
    if (!from || from == *into)
        return;
    if (*into) {
        add_all(into, from->accesses, from->count);
    } else {
        from->holders++;
        *into = from;
    }
}
