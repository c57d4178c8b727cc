#include "agent/observe/races/vector_clock.h"

#include <stdlib.h>

#include "base/numbering.h"

struct takt_vector_clock {
    size_t holders;
    size_t count;
    takt_moment latest[]; /* by rising strand */
};

static uint32_t strand_count;
static takt_buffer left_at; /* of uint32_t, by strand: its last time, or 0 while it has an owner */

void takt_vector_clock_free(takt_vector_clock *clock) {
    if (clock && --clock->holders == 0)
        free(clock);
}

static int by_strand(const void *a, const void *b) {
    uint32_t left = ((const takt_moment *)a)->strand, right = ((const takt_moment *)b)->strand;
    return (left > right) - (left < right);
}

bool takt_vector_clock_has(const takt_vector_clock *clock, takt_moment moment) {
    const takt_moment *known =
        clock ? bsearch(&moment, clock->latest, clock->count, sizeof moment, by_strand) : NULL;
    return known && known->time >= moment.time;
}

static void add_all(takt_vector_clock **into, const takt_moment *more, size_t more_count) {
    const takt_moment *own = *into ? (*into)->latest : NULL;
    size_t own_count = *into ? (*into)->count : 0;
    takt_vector_clock *both = malloc(sizeof *both + (own_count + more_count) * sizeof *more);
    if (!both)
        return;
    *both = (takt_vector_clock){.holders = 1};
    for (size_t i = 0, j = 0; i < own_count || j < more_count;) {
        int order = j == more_count ? -1 : i == own_count ? 1 : by_strand(own + i, more + j);
        bool is_own = order < 0 || (order == 0 && own[i].time > more[j].time);
        both->latest[both->count++] = is_own ? own[i] : more[j];
        i += order <= 0;
        j += order >= 0;
    }
    takt_vector_clock_free(*into);
    *into = both;
}

static takt_moment take_strand(const takt_vector_clock *clock) {
    for (size_t i = 0; clock && i < clock->count; i++) {
        uint32_t *left = takt_array_at(&left_at, clock->latest[i].strand, sizeof *left);
        if (left && *left == clock->latest[i].time) {
            *left = 0;
            return clock->latest[i];
        }
    }
    return (takt_moment){++strand_count, 0};
}

takt_moment takt_vector_clock_tick(takt_vector_clock **clock, takt_moment last) {
    takt_moment next = last.strand ? last : take_strand(*clock);
    if (next.time == UINT32_MAX)
        next = take_strand(NULL);
    next.time++;
    add_all(clock, &next, 1);
    return takt_vector_clock_has(*clock, next) ? next : (takt_moment){0};
}

void takt_vector_clock_leave(takt_moment last) {
    uint32_t *left = last.strand ? takt_array_at(&left_at, last.strand, sizeof *left) : NULL;
    if (left)
        *left = last.time;
}

static bool covers(const takt_vector_clock *clock, const takt_vector_clock *other) {
    if (!other || other == clock)
        return true;
    if (!clock || clock->count < other->count)
        return false;
    for (size_t i = 0; i < other->count; i++) {
        if (!takt_vector_clock_has(clock, other->latest[i]))
            return false;
    }
    return true;
}

void takt_vector_clock_merge(takt_vector_clock **into, takt_vector_clock *from) {
    if (covers(*into, from))
        return;
    if (covers(from, *into)) {
        from->holders++;
        takt_vector_clock_free(*into);
        *into = from;
    } else {
        add_all(into, from->latest, from->count);
    }
}
