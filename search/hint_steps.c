/* Turns a schedule into the hint steps that repeat it; see schedule.h. */
#include <stdlib.h>

#include "base/random.h"
#include "search/schedule.h"

/* What must have arrived, or been started, before a deed can be. */
typedef struct deed_order {
    uint32_t senders_earlier;
    uint32_t receivers_earlier;
    bool is_visited;
} deed_order;

typedef struct placing {
    const takt_schedule *schedule;
    takt_buffer *hint_steps;
    deed_order *orders; /* by deed */
    takt_buffer path;   /* of deeds that wait for earlier ones */
} placing;

static void add_hint_step(takt_buffer *hint_steps, uint64_t key, const takt_event *event) {
    takt_hint_step hint_step = {.key = key, .is_held = true};
    if (event) {
        hint_step.time_ns = event->time_ns;
        hint_step.is_lost = event->is_lost;
    }
    takt_buffer_append(hint_steps, &hint_step, sizeof hint_step);
}

/* Makes `deed` the newest of its series, and returns the one before. */
static uint32_t follow(takt_numbering *series, takt_buffer *newest, uint64_t key, uint32_t deed) {
    uint32_t number = takt_numbering_add(series, key);
    uint32_t *slot = number ? takt_array_at(newest, number, sizeof *slot) : NULL;
    newest->failed |= !slot;
    if (!slot)
        return 0;
    uint32_t earlier = *slot;
    *slot = deed;
    return earlier;
}

static bool find_orders(placing *place) {
    const takt_schedule *schedule = place->schedule;
    takt_numbering series = {0};
    takt_buffer newest = {0};
    for (uint32_t number = 1; number <= takt_event_count(schedule); number++) {
        const takt_event *event = takt_event_at(schedule, number);
        const takt_deed *cause = takt_deed_at(schedule, event->cause);
        /* System messages have a queue of their own. */
        if (cause && cause->handled_in == number && takt_deed_is_send(cause))
            place->orders[event->cause].receivers_earlier =
                follow(&series, &newest, takt_hash_pair(cause->effect.target, cause->effect.kind),
                       event->cause);
        for (uint32_t deed = event->first_deed; deed < event->first_deed + event->deed_count;
             deed++)
            place->orders[deed].senders_earlier = follow(&series, &newest, event->owner, deed);
    }
    bool is_whole = !newest.failed;
    takt_numbering_free(&series);
    takt_buffer_free(&newest);
    return is_whole;
}

static bool visit(placing *place, uint32_t deed) {
    if (!deed || place->orders[deed].is_visited)
        return false;
    place->orders[deed].is_visited = true;
    takt_buffer_append(&place->path, &deed, sizeof deed);
    return true;
}

/* Adds the move of a message, after those of all that must arrive before it. */
static void place_deed(placing *place, uint32_t first) {
    visit(place, first);
    while (place->path.size && !place->path.failed) {
        uint32_t deed = ((uint32_t *)(place->path.data + place->path.size))[-1];
        if (visit(place, place->orders[deed].senders_earlier) ||
            visit(place, place->orders[deed].receivers_earlier))
            continue;
        place->path.size -= sizeof deed;
        if (takt_deed_is_send(takt_deed_at(place->schedule, deed)))
            add_hint_step(place->hint_steps, takt_deed_at(place->schedule, deed)->key, NULL);
    }
}

static void place_all(placing *place) {
    const takt_schedule *schedule = place->schedule;
    for (uint32_t number = 1; number <= takt_event_count(schedule); number++) {
        const takt_event *event = takt_event_at(schedule, number);
        const takt_event *earlier = takt_event_at(schedule, event->earlier);
        if (!takt_step_is_turn(event->kind))
            continue;
        /* A turn begins only once its owner's outbox is empty. */
        if (earlier && earlier->deed_count)
            place_deed(place, earlier->first_deed + earlier->deed_count - 1);
        place_deed(place, event->cause);
        /* Real times say nothing of a virtual wait, but a timer that ran has surely expired. */
        add_hint_step(place->hint_steps, event->key, event->kind == TAKT_STEP_TIMER ? event : NULL);
    }
    for (uint32_t deed = 1; deed <= takt_deed_count(schedule); deed++)
        place_deed(place, deed);
}

/* Older traces do not say which message a move took. */
static bool names_its_moves(const takt_schedule *schedule) {
    for (uint32_t number = 1; number <= takt_event_count(schedule); number++) {
        const takt_event *event = takt_event_at(schedule, number);
        if (event->kind == TAKT_STEP_MOVE && !event->cause)
            return false;
    }
    return !takt_schedule_summary(schedule)->options.parallel;
}

static bool place_by_receipts(const takt_schedule *schedule, takt_buffer *hint_steps) {
    placing place = {.schedule = schedule, .hint_steps = hint_steps};
    place.orders = calloc((size_t)takt_deed_count(schedule) + 1, sizeof *place.orders);
    bool is_whole = place.orders && find_orders(&place);
    if (is_whole)
        place_all(&place);
    is_whole = is_whole && !place.path.failed;
    free(place.orders);
    takt_buffer_free(&place.path);
    return is_whole;
}

takt_error takt_schedule_to_hint_steps(const takt_schedule *schedule, takt_buffer *hint_steps) {
    if (!names_its_moves(schedule)) {
        hint_steps->failed |= !place_by_receipts(schedule, hint_steps);
    } else {
        for (uint32_t number = 1; number <= takt_event_count(schedule); number++)
            add_hint_step(hint_steps, takt_event_at(schedule, number)->key,
                          takt_event_at(schedule, number));
    }
    takt_buffer_append(hint_steps, schedule->left_undone.data, schedule->left_undone.size);
    return hint_steps->failed ? takt_error_no_memory() : TAKT_OK;
}

takt_error takt_schedule_count_turns_among(const takt_schedule *schedule,
                                           const takt_buffer *hint_steps, uint64_t *count) {
    takt_numbering keys = {0};
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < hint_steps->size / sizeof(takt_hint_step); i++)
        is_whole =
            takt_numbering_add(&keys, ((const takt_hint_step *)hint_steps->data)[i].key) != 0;
    *count = 0;
    for (uint32_t number = 1; number <= takt_event_count(schedule); number++) {
        const takt_event *event = takt_event_at(schedule, number);
        *count += takt_step_is_turn(event->kind) && takt_numbering_find(&keys, event->key);
    }
    takt_numbering_free(&keys);
    return is_whole ? TAKT_OK : takt_error_no_memory();
}
