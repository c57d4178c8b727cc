#include "search/race.h"

#include <string.h>

enum {
    MOST_ORDERS_TRIED = 40,
    MOST_COLD_ORDERS_TRIED = 6,
};

typedef struct hunt {
    takt_search *search;
    uint64_t seed;
    uint64_t signature;
    takt_buffer failing, passing; /* waypoints */
    takt_buffer order;            /* the one to try next */
    takt_trial trial;
    takt_error error;
} hunt;

static size_t length_of(const takt_buffer *waypoints) {
    return waypoints->size / sizeof(takt_waypoint);
}

static takt_waypoint *waypoint_at(const takt_buffer *waypoints, size_t index) {
    return (takt_waypoint *)waypoints->data + index;
}

static bool goes_on(const hunt *h) {
    return !h->error && !takt_search_is_interrupted(h->search);
}

/* Turns pause wherever they can, so that every step that could race is one of its own. */
static bool fails(hunt *h, const takt_buffer *order, uint64_t variation) {
    takt_course_terms terms = {.variation = variation, .pauses_often = true};
    if (!h->error)
        h->error = takt_search_follow(h->search, h->seed, terms, order, &h->trial);
    return h->trial.fault.signature == h->signature;
}

static void take_order(hunt *h, const takt_trial *trial, takt_buffer *waypoints) {
    waypoints->size = 0;
    if (!h->error && takt_schedule_summary(&trial->schedule))
        h->error = takt_schedule_waypoints(&trial->schedule, waypoints);
}

/* First-come order, and then by turns orders near the failing one and orders anywhere. */
static bool find_passing(hunt *h, uint64_t *tried) {
    uint64_t most = takt_rig_is_warm(h->search->rig) ? MOST_ORDERS_TRIED : MOST_COLD_ORDERS_TRIED;
    for (*tried = 0; *tried < most && goes_on(h); ++*tried) {
        if (fails(h, *tried % 2 ? &h->failing : &(takt_buffer){0}, *tried))
            continue;
        take_order(h, &h->trial, &h->passing);
        if (*tried && fails(h, &h->passing, 0))
            continue;
        take_order(h, &h->trial, &h->passing);
        return goes_on(h);
    }
    return false;
}

/* The first `count` of the failing order, and then the rest as the passing order has them. */
static void splice(hunt *h, size_t count) {
    takt_numbering taken = {0};
    h->order.size = 0;
    takt_buffer_append(&h->order, h->failing.data, count * sizeof(takt_waypoint));
    for (size_t i = 0; i < count; i++)
        h->order.failed |= !takt_numbering_add(&taken, waypoint_at(&h->failing, i)->key);
    for (size_t i = 0; i < length_of(&h->passing); i++) {
        if (!takt_numbering_find(&taken, waypoint_at(&h->passing, i)->key))
            takt_buffer_append(&h->order, waypoint_at(&h->passing, i), sizeof(takt_waypoint));
    }
    takt_numbering_free(&taken);
    if (h->order.failed && !h->error)
        h->error = takt_error_no_memory();
}

/* The place of the event that turns a passing order into a failing one by going next. */
static size_t find_decisive(hunt *h) {
    size_t passes = 0, fails_from = length_of(&h->failing);
    while (fails_from - passes > 1 && goes_on(h)) {
        size_t middle = passes + (fails_from - passes) / 2;
        splice(h, middle);
        *(fails(h, &h->order, 0) ? &fails_from : &passes) = middle;
    }
    return passes;
}

/* The order in which the event at `decisive` lets `count` others go first. */
static void postpone(hunt *h, size_t decisive, size_t count) {
    splice(h, decisive + 1);
    if (!goes_on(h))
        return;
    takt_waypoint *place = waypoint_at(&h->order, decisive);
    takt_waypoint postponed = *place;
    memmove(place, place + 1, count * sizeof *place);
    place[count] = postponed;
}

/* The key of the event that it must come before, or 0. */
static uint64_t find_rival(hunt *h, size_t decisive) {
    splice(h, decisive);
    uint64_t key = waypoint_at(&h->failing, decisive)->key;
    size_t fails_to = 0, passes = 0;
    while (decisive + passes < length_of(&h->order) &&
           waypoint_at(&h->order, decisive + passes)->key != key)
        passes++;
    if (!passes || !goes_on(h))
        return 0;
    postpone(h, decisive, passes);
    if (fails(h, &h->order, 0))
        return 0;
    while (passes - fails_to > 1 && goes_on(h)) {
        size_t middle = fails_to + (passes - fails_to) / 2;
        postpone(h, decisive, middle);
        *(fails(h, &h->order, 0) ? &fails_to : &passes) = middle;
    }
    postpone(h, decisive, passes);
    return goes_on(h) ? waypoint_at(&h->order, decisive + fails_to)->key : 0;
}

/* Tells an event by the replay, which has the source lines, as far as that has the event. */
static bool tell(takt_telling *telling, uint64_t key, const takt_schedule *replayed,
                 const takt_schedule *other) {
    uint32_t event = takt_schedule_find(replayed, key);
    if (event) {
        takt_tell(telling, replayed, event);
        return true;
    }
    if (!(event = takt_schedule_find(other, key)))
        return false;
    /* The replay may have delivered the same message within its sender's turn, or never. */
    takt_deed *cause = takt_deed_at(other, takt_event_at(other, event)->cause);
    uint64_t turn = 0;
    for (uint32_t i = 1; cause && i <= takt_deed_count(replayed); i++) {
        const takt_deed *same = takt_deed_at(replayed, i);
        if (same->key == cause->key) {
            cause->site = same->site;
            cause->contents = same->contents;
            turn = key == same->key ? takt_event_at(replayed, same->made_in)->turn : 0;
        }
    }
    takt_tell(telling, other, event);
    telling->turn = turn;
    return true;
}

static void bisect(hunt *h, const takt_schedule *replayed, takt_race *race) {
    size_t decisive = find_decisive(h);
    uint64_t rival = goes_on(h) ? find_rival(h, decisive) : 0;
    /* In the order that passes, both are likeliest to happen. */
    if (!rival || fails(h, &h->order, 0) || !goes_on(h))
        return;
    const takt_schedule *passed = &h->trial.schedule;
    if (tell(&race->first, waypoint_at(&h->failing, decisive)->key, replayed, passed) &&
        tell(&race->second, rival, replayed, passed))
        race->verdict = TAKT_RACE_FOUND;
}

takt_error takt_race_find(takt_search *search, const takt_trial *failed, const takt_trial *replayed,
                          takt_race *race) {
    hunt h = {.search = search, .seed = failed->seed, .signature = failed->fault.signature};
    take_order(&h, failed, &h.order);
    if (fails(&h, &h.order, 0)) {
        take_order(&h, &h.trial, &h.failing);
        if (find_passing(&h, &race->orders_tried) && length_of(&h.failing))
            bisect(&h, &replayed->schedule, race);
        else if (goes_on(&h))
            race->verdict = TAKT_RACE_NO_ORDER;
    }
    takt_buffer_free(&h.failing);
    takt_buffer_free(&h.passing);
    takt_buffer_free(&h.order);
    takt_trial_free(&h.trial);
    return h.error;
}

void takt_race_free(takt_race *race) {
    takt_telling_free(&race->first);
    takt_telling_free(&race->second);
}
