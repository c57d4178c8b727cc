#include "search/race.h"

#include <string.h>

#include "base/real_time.h"

enum {
    MOST_ORDERS_TRIED = 100,
    MOST_COLD_ORDERS_TRIED = 6,
    MOST_ROUNDS = 8,
    MOST_ATTEMPTS = 4,
};

typedef struct hunt {
    takt_search *search;
    uint64_t seed;
    uint64_t signature;
    takt_buffer failing, passing; /* hint steps */
    takt_buffer points;           /* the switch points at which every order pauses, not held */
    takt_buffer order;            /* the one to try next */
    takt_trial trial;
    takt_error error;
} hunt;

static size_t length_of(const takt_buffer *hint_steps) {
    return hint_steps->size / sizeof(takt_hint_step);
}

static takt_hint_step *hint_step_at(const takt_buffer *hint_steps, size_t index) {
    return (takt_hint_step *)hint_steps->data + index;
}

static bool goes_on(const hunt *h) {
    return !h->error && !takt_search_is_interrupted(h->search);
}

/* Turns pause wherever they can, so that every step that could race is one of its own. */
static bool fails(hunt *h, const takt_buffer *order, uint64_t variation) {
    takt_schedule_hint_terms terms = {.variation = variation, .pauses_often = true};
    takt_buffer steps = {0};
    takt_buffer_append(&steps, order->data, order->size);
    takt_buffer_append(&steps, h->points.data, h->points.size);
    if (!h->error)
        h->error = takt_search_follow(h->search, h->seed, terms, &steps, &h->trial);
    takt_buffer_free(&steps);
    return h->trial.symptom.signature == h->signature;
}

static void take_order(hunt *h, const takt_trial *trial, takt_buffer *hint_steps) {
    hint_steps->size = 0;
    if (!h->error && takt_schedule_summary(&trial->schedule))
        h->error = takt_schedule_to_hint_steps(&trial->schedule, hint_steps);
}

static void take_points(hunt *h, const takt_schedule *schedule) {
    for (uint32_t i = 1; i <= takt_event_count(schedule); i++) {
        const takt_event *event = takt_event_at(schedule, i);
        const takt_event *earlier = takt_event_at(schedule, event->earlier);
        if (earlier && earlier->is_at_point && event->kind != TAKT_STEP_MOVE)
            takt_buffer_append(&h->points, &(takt_hint_step){.key = event->key},
                               sizeof(takt_hint_step));
    }
}

/* First-come order, and then by turns orders near the failing one and orders anywhere. */
static bool find_passing(hunt *h, uint64_t *tried) {
    uint64_t most =
        takt_worker_pool_is_warm(h->search->pool) ? MOST_ORDERS_TRIED : MOST_COLD_ORDERS_TRIED;
    while (*tried < most && goes_on(h)) {
        uint64_t variation = (*tried)++;
        if (fails(h, variation % 2 ? &h->failing : &(takt_buffer){0}, variation))
            continue;
        take_order(h, &h->trial, &h->passing);
        if (variation && fails(h, &h->passing, 0))
            continue;
        take_order(h, &h->trial, &h->passing);
        return goes_on(h);
    }
    return false;
}

static void add_if_missing(hunt *h, takt_numbering *taken, const takt_hint_step *step) {
    uint32_t known = taken->count;
    uint32_t number = takt_numbering_add(taken, step->key);
    h->order.failed |= !number;
    if (number > known)
        takt_buffer_append(&h->order, step, sizeof *step);
}

static void add_missing(hunt *h, takt_numbering *taken, const takt_buffer *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_if_missing(h, taken, hint_step_at(from, i));
}

/* The first `count` of the failing order, and then the rest as the passing order has them. What
 * only the failing order has lies between: it waits for that beginning, but not for a later
 * deadline, and makes none pass early. */
static void splice(hunt *h, size_t count) {
    takt_numbering taken = {0}, passing = {0};
    h->order.size = 0;
    add_missing(h, &taken, &h->failing, count);
    for (size_t i = 0; i < length_of(&h->passing); i++)
        h->order.failed |= !takt_numbering_add(&passing, hint_step_at(&h->passing, i)->key);
    for (size_t i = count; i < length_of(&h->failing); i++) {
        takt_hint_step step = *hint_step_at(&h->failing, i);
        step.time_ns = 0;
        if (!takt_numbering_find(&passing, step.key))
            add_if_missing(h, &taken, &step);
    }
    add_missing(h, &taken, &h->passing, length_of(&h->passing));
    takt_numbering_free(&taken);
    takt_numbering_free(&passing);
    if (h->order.failed && !h->error)
        h->error = takt_error_no_memory();
}

/* A key may come twice in a run, and then counts where it came first. */
static void drop_repeats(hunt *h) {
    splice(h, length_of(&h->failing));
    h->failing.size = 0;
    takt_buffer_append(&h->failing, h->order.data, h->order.size);
}

/* Where the splice turns from passing, as it does at `passes`, to failing. */
static size_t find_turning_point(hunt *h, size_t passes) {
    size_t fails_from = length_of(&h->failing);
    while (fails_from - passes > 1 && goes_on(h)) {
        size_t middle = passes + (fails_from - passes) / 2;
        splice(h, middle);
        *(fails(h, &h->order, 0) ? &fails_from : &passes) = middle;
    }
    return passes;
}

/* Finds the event that turns a passing order into a failing one by going next. The rest of a splice
 * may name events that no longer happen, so the passing order is renewed until that holds of it. */
static bool find_decisive(hunt *h, size_t *decisive) {
    size_t passes = 0;
    for (int round = 0; round < MOST_ROUNDS && passes < length_of(&h->failing); round++) {
        *decisive = find_turning_point(h, passes);
        splice(h, *decisive);
        if (fails(h, &h->order, 0) || !goes_on(h))
            return false;
        take_order(h, &h->trial, &h->passing);
        passes = *decisive + 1;
        splice(h, passes);
        if (fails(h, &h->order, 0))
            return goes_on(h);
    }
    return false;
}

/* The order in which the event at `decisive` lets `count` others go first. */
static void postpone(hunt *h, size_t decisive, size_t count) {
    splice(h, decisive + 1);
    if (!goes_on(h) || decisive + count >= length_of(&h->order))
        return;
    takt_hint_step *place = hint_step_at(&h->order, decisive);
    takt_hint_step postponed = *place;
    memmove(place, place + 1, count * sizeof *place);
    place[count] = postponed;
}

/* Finds how many others can go before the decisive event with the run still failing. False,
 * with no run made, if none does in the passing order. */
static bool find_rival(hunt *h, size_t decisive, size_t *others) {
    splice(h, decisive);
    uint64_t key = hint_step_at(&h->failing, decisive)->key;
    size_t passes = 0;
    while (decisive + passes < length_of(&h->order) &&
           hint_step_at(&h->order, decisive + passes)->key != key)
        passes++;
    for (*others = 0; passes > *others + 1 && goes_on(h);) {
        size_t middle = *others + (passes - *others) / 2;
        postpone(h, decisive, middle);
        *(fails(h, &h->order, 0) ? others : &passes) = middle;
    }
    return passes && goes_on(h);
}

static const takt_deed *deed_with(const takt_schedule *schedule, uint64_t key) {
    for (uint32_t i = 1; i <= takt_deed_count(schedule); i++) {
        if (takt_deed_at(schedule, i)->key == key)
            return takt_deed_at(schedule, i);
    }
    return NULL;
}

/* Lends a run's deeds the source lines and contents that the replay has for them. */
static void lend_sites(const takt_schedule *replayed, const takt_schedule *run) {
    takt_numbering keys = {0};
    for (uint32_t i = 1; i <= takt_deed_count(replayed); i++)
        takt_numbering_add(&keys, takt_deed_at(replayed, i)->key);
    for (uint32_t i = 1; keys.count == takt_deed_count(replayed) && i <= takt_deed_count(run);
         i++) {
        takt_deed *deed = takt_deed_at(run, i);
        const takt_deed *same = takt_deed_at(replayed, takt_numbering_find(&keys, deed->key));
        if (same && strcmp(takt_trace_reader_name(replayed->reader, same->effect.name),
                           takt_trace_reader_name(run->reader, deed->effect.name)) == 0) {
            deed->site = same->site;
            deed->contents = same->contents;
        }
    }
    takt_numbering_free(&keys);
}

/* A pause is known by the step that follows it. */
static void lend_pause_site(const takt_schedule *replayed, const takt_schedule *run,
                            const takt_event *next) {
    takt_event *paused = takt_event_at(run, next->earlier);
    if (!paused || !paused->is_at_point)
        return;
    const takt_event *same = takt_event_at(replayed, takt_schedule_find(replayed, next->key));
    if (same && same->earlier)
        paused->pause_site = takt_event_at(replayed, same->earlier)->pause_site;
}

/* The replay's turn for an event of another run; 0 if it does not happen there. */
static uint64_t turn_in(const takt_schedule *replayed, const takt_schedule *run,
                        const takt_event *event) {
    const takt_deed *cause = takt_deed_at(run, event->cause);
    uint32_t number = takt_schedule_find(replayed, event->key);
    if (cause && event->kind != TAKT_STEP_RESUME) {
        const takt_deed *same = deed_with(replayed, cause->key);
        bool is_move = event->kind == TAKT_STEP_MOVE;
        number = !same ? 0 : is_move ? takt_deed_arrival(same) : same->handled_in;
    }
    return number ? takt_event_at(replayed, number)->turn : 0;
}

/* Tells an event of the last run. */
static bool tell(hunt *h, takt_telling *telling, uint64_t key, const takt_schedule *replayed) {
    const takt_schedule *run = &h->trial.schedule;
    uint32_t event = goes_on(h) ? takt_schedule_find(run, key) : 0;
    if (!event)
        return false;
    lend_sites(replayed, run);
    for (uint32_t i = event; i <= takt_event_count(run); i++) {
        if (i == event || takt_event_at(run, i)->earlier == event)
            lend_pause_site(replayed, run, takt_event_at(run, i));
    }
    takt_telling_free(telling);
    takt_tell(telling, run, event);
    telling->turn = turn_in(replayed, run, takt_event_at(run, event));
    return true;
}

/* Both orders take the decisive event next, so what decides is a deadline that passes before it. */
static void blame_deadline(hunt *h, size_t decisive, const takt_schedule *replayed,
                           takt_race *race) {
    const takt_schedule *run = &h->trial.schedule;
    uint64_t key = hint_step_at(&h->failing, decisive)->key;
    uint32_t event = takt_schedule_find(run, key);
    if (event < 2)
        return;
    uint64_t time_ns = takt_event_at(run, event)->time_ns;
    bool has_waited = time_ns > takt_event_at(run, event - 1)->time_ns + TAKT_NS_PER_MS;
    while (event < takt_event_count(run) && takt_event_at(run, event)->kind != TAKT_STEP_TIMER)
        event++;
    const takt_event *timer = takt_event_at(run, event);
    if (!has_waited || timer->kind != TAKT_STEP_TIMER ||
        timer->time_ns > time_ns + TAKT_NS_PER_MS || !tell(h, &race->first, timer->key, replayed) ||
        !tell(h, &race->second, key, replayed))
        return;
    takt_buffer_append_text(&race->first.words, " or falls due");
    race->verdict = TAKT_RACE_FOUND;
}

/* Either event may never happen if the other goes first, so each is told from the run it leads. */
static void bisect(hunt *h, const takt_schedule *replayed, takt_race *race) {
    size_t decisive = 0, others = 0;
    if (!find_decisive(h, &decisive))
        return;
    if (!find_rival(h, decisive, &others)) {
        blame_deadline(h, decisive, replayed, race);
        return;
    }
    postpone(h, decisive, others);
    if (!fails(h, &h->order, 0) ||
        !tell(h, &race->first, hint_step_at(&h->failing, decisive)->key, replayed))
        return;
    postpone(h, decisive, others + 1);
    if (!fails(h, &h->order, 0) && goes_on(h) &&
        tell(h, &race->second, hint_step_at(&h->order, decisive + others)->key, replayed))
        race->verdict = TAKT_RACE_FOUND;
}

takt_error takt_race_find(takt_search *search, const takt_trial *failed, const takt_trial *replayed,
                          takt_race *race) {
    hunt h = {.search = search, .seed = failed->seed, .signature = failed->symptom.signature};
    take_order(&h, failed, &h.order);
    take_points(&h, &failed->schedule);
    if (fails(&h, &h.order, 0)) {
        take_order(&h, &h.trial, &h.failing);
        drop_repeats(&h);
        /* Where deadlines are in play, an order may not go the same way twice. */
        int attempts = 0;
        for (; attempts < MOST_ATTEMPTS && race->verdict == TAKT_RACE_UNKNOWN &&
               length_of(&h.failing) && find_passing(&h, &race->orders_tried);
             attempts++)
            bisect(&h, &replayed->schedule, race);
        if (!attempts && goes_on(&h))
            race->verdict = TAKT_RACE_NO_ORDER;
    }
    takt_buffer_free(&h.failing);
    takt_buffer_free(&h.passing);
    takt_buffer_free(&h.points);
    takt_buffer_free(&h.order);
    takt_trial_free(&h.trial);
    return h.error;
}

void takt_race_free(takt_race *race) {
    takt_telling_free(&race->first);
    takt_telling_free(&race->second);
}
