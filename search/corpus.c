#include "search/corpus.h"

#include <stdlib.h>

#include "base/real_time.h"
#include "search/counts.h"

enum {
    MOST_MODELS = 64,
    MOST_EVENTS = 50000,
    MOST_DEPARTURES = 64,
    /* Beyond so many, a history counts as new. */
    MOST_HISTORIES = 1 << 22,
    /* How many uses back a contact's second party may be let in. */
    REACH = 8,
    MOST_TRIES = 3,
    FURTHEST_POSTPONEMENT = 2000,
    /* A departure that promises a new succession is worth so many others. */
    NOVELTY_WEIGHT = 8,
    MAILBOX_WEIGHT = 4,
    /* A model that has only a new history waits as if it had been varied so often. */
    HANDICAP = 32,
};

/* A message that waited longer would let a timer overtake it which no seed could. */
static const uint64_t LONGEST_POSTPONEMENT_NS = TAKT_NS_PER_MS;

typedef struct departure {
    uint64_t rank; /* the least goes first */
    uint64_t history;
    uint32_t event;
    uint32_t behind;       /* the event goes after this one; or, if that is 0, */
    takt_site_delay delay; /* is delayed at a switch point */
} departure;

typedef struct model {
    uint64_t seed;
    takt_switch_level switch_level;
    takt_buffer steps;      /* one for each event, and then those left undone */
    takt_buffer departures; /* the next is last */
    uint32_t variations;    /* and its handicap */
} model;

static model *model_at(const takt_corpus *corpus, size_t index) {
    return (model *)corpus->models.data + index;
}

static size_t model_count(const takt_corpus *corpus) {
    return corpus->models.size / sizeof(model);
}

static void model_free(model *gone) {
    takt_buffer_free(&gone->steps);
    takt_buffer_free(&gone->departures);
}

static void drop_model(takt_corpus *corpus, model *gone) {
    model_free(gone);
    *gone = *model_at(corpus, model_count(corpus) - 1);
    corpus->models.size -= sizeof *gone;
}

void takt_corpus_free(takt_corpus *corpus) {
    while (model_count(corpus))
        drop_model(corpus, model_at(corpus, 0));
    takt_buffer_free(&corpus->models);
    takt_numbering_free(&corpus->successions);
    takt_numbering_free(&corpus->histories);
}

static bool is_new_history(takt_corpus *corpus, uint64_t history) {
    if (takt_numbering_find(&corpus->histories, history))
        return false;
    if (corpus->histories.count < MOST_HISTORIES)
        takt_numbering_add(&corpus->histories, history);
    return true;
}

/* A plan may miss the history that it is to give, so each has a few tries, which are noted apart.
 */
static bool is_tried(const takt_corpus *corpus, uint64_t history) {
    return takt_numbering_find(&corpus->histories, history) ||
           takt_numbering_find(&corpus->histories, history + MOST_TRIES);
}

static bool may_try(takt_corpus *corpus, uint64_t history) {
    if (is_tried(corpus, history))
        return false;
    while (!is_new_history(corpus, ++history))
        continue;
    return true;
}

/* Counts from 4 on go by their powers of two. */
static uint64_t bucket_of(uint32_t count) {
    return count < 4 ? count : 64 - (uint64_t)__builtin_clz(count);
}

/* Leaves in `counts` how often the run had each succession. */
static takt_novelty novelty_of(takt_corpus *corpus, const takt_contacts *found,
                               takt_counts *counts) {
    uint32_t known = corpus->successions.count;
    bool has_new_history = false;
    for (size_t i = 0; i < takt_contact_count(found); i++) {
        const takt_contact *contact = takt_contact_at(found, i);
        const takt_use *second = contact->second;
        uint64_t succession = takt_succession(second - 1, second);
        takt_numbering_add(&corpus->successions,
                           succession + bucket_of(takt_counts_add(counts, succession) - 1));
        /* Who has the last word decides what is left. */
        if (contact->is_last)
            takt_numbering_add(&corpus->successions, ~succession);
        has_new_history |= is_new_history(corpus, takt_history_with(second->past, second));
    }
    return corpus->successions.count > known ? TAKT_NEW_SUCCESSION
           : has_new_history                 ? TAKT_NEW_HISTORY
                                             : TAKT_NOTHING_NEW;
}

/* By sends and by each party's own order. */
static bool leads_to(const takt_schedule *schedule, uint32_t early, uint32_t late) {
    bool follows[FURTHEST_POSTPONEMENT + 1] = {true};
    for (uint32_t number = early + 1; number <= late; number++) {
        const takt_event *event = takt_event_at(schedule, number);
        const takt_deed *cause = takt_deed_at(schedule, event->cause);
        const uint32_t causes[] = {event->earlier, cause ? cause->made_in : 0,
                                   cause ? cause->moved_in : 0};
        for (size_t i = 0; i < TAKT_COUNT(causes); i++)
            follows[number - early] |=
                causes[i] >= early && causes[i] < number && follows[causes[i] - early];
    }
    return follows[late - early];
}

static bool could_swap(const takt_schedule *schedule, const takt_use *early, const takt_use *late) {
    if (takt_event_at(schedule, late->event)->time_ns >
        takt_event_at(schedule, early->event)->time_ns + LONGEST_POSTPONEMENT_NS)
        return early->touch != NULL;
    return early->touch ||
           (early->event < late->event && late->event - early->event <= FURTHEST_POSTPONEMENT &&
            !leads_to(schedule, early->event, late->event));
}

static departure departure_at(const takt_use *early, const takt_use *late) {
    departure made = {.history = takt_history_with(early->past, late), .event = early->event};
    if (early->touch)
        made.delay =
            (takt_site_delay){early->touch->visit.site, early->touch->visit.count, early->party};
    else
        made.behind = late->event;
    return made;
}

static void add_departures(const takt_corpus *corpus, const takt_schedule *schedule,
                           const takt_contact *contact, const takt_shared_sites *shared,
                           const takt_counts *counts, takt_random *dice, takt_buffer *departures) {
    const takt_use *late = contact->second;
    /* Each kind of contact gets about the same share, however often the run had it. */
    uint64_t range = UINT32_MAX * (uint64_t)takt_counts_of(counts, takt_succession(late - 1, late));
    for (const takt_use *early = late; early > contact->first && late - early < REACH;) {
        departure made = departure_at(--early, late);
        if (is_tried(corpus, made.history) || !could_swap(schedule, early, late))
            continue;
        uint64_t promise = early > contact->first ? takt_succession(early - 1, late)
                                                  : takt_succession(late, early);
        uint64_t weight = early->touch ? takt_shared_site_weight(shared, early->touch->visit.site)
                                       : MAILBOX_WEIGHT;
        weight *= takt_numbering_find(&corpus->successions, promise) ? 1 : NOVELTY_WEIGHT;
        made.rank = takt_random_below(dice, range) / weight;
        takt_buffer_append(departures, &made, sizeof made);
    }
}

static int by_falling_rank(const void *one, const void *other) {
    uint64_t a = ((const departure *)one)->rank, b = ((const departure *)other)->rank;
    return (a < b) - (a > b);
}

static void keep_best(takt_buffer *departures, takt_buffer *kept) {
    size_t count = departures->size / sizeof(departure);
    size_t dropped = count > MOST_DEPARTURES ? count - MOST_DEPARTURES : 0;
    qsort(departures->data, count, sizeof(departure), by_falling_rank);
    takt_buffer_append(kept, (departure *)departures->data + dropped,
                       (count - dropped) * sizeof(departure));
}

static model *most_varied(const takt_corpus *corpus) {
    model *most = model_at(corpus, 0);
    for (size_t i = 1; i < model_count(corpus); i++)
        most = model_at(corpus, i)->variations > most->variations ? model_at(corpus, i) : most;
    return most;
}

static model *least_varied(const takt_corpus *corpus, takt_random *dice) {
    size_t count = model_count(corpus), start = takt_random_below(dice, count);
    model *least = model_at(corpus, start);
    for (size_t i = 1; i < count; i++) {
        model *other = model_at(corpus, (start + i) % count);
        least = other->variations < least->variations ? other : least;
    }
    return least;
}

static takt_error add_model(takt_corpus *corpus, const takt_trial *trial, takt_buffer *departures,
                            uint32_t handicap) {
    model made = {.seed = trial->seed, .switch_level = trial->switch_level, .variations = handicap};
    keep_best(departures, &made.departures);
    takt_error error = takt_schedule_to_hint_steps(&trial->schedule, &made.steps);
    if (model_count(corpus) == MOST_MODELS)
        drop_model(corpus, most_varied(corpus));
    if (!error && !made.departures.failed)
        takt_buffer_append(&corpus->models, &made, sizeof made);
    if (!error && !made.departures.failed && !corpus->models.failed)
        return TAKT_OK;
    model_free(&made);
    return error ? error : takt_error_no_memory();
}

takt_error takt_corpus_add(takt_corpus *corpus, const takt_trial *trial, const takt_contacts *found,
                           const takt_shared_sites *shared, takt_novelty *novelty) {
    const takt_schedule *schedule = &trial->schedule;
    takt_counts counts = {0};
    *novelty = novelty_of(corpus, found, &counts);
    uint32_t handicap = *novelty == TAKT_NEW_SUCCESSION ? 0 : HANDICAP;
    bool is_kept = *novelty != TAKT_NOTHING_NEW && takt_event_count(schedule) <= MOST_EVENTS &&
                   (!handicap || model_count(corpus) < MOST_MODELS);
    takt_random dice = {schedule->hash};
    takt_buffer departures = {0};
    for (size_t i = 0; is_kept && i < takt_contact_count(found); i++)
        add_departures(corpus, schedule, takt_contact_at(found, i), shared, &counts, &dice,
                       &departures);
    takt_counts_free(&counts);
    takt_error error = departures.failed ? takt_error_no_memory()
                       : departures.size ? add_model(corpus, trial, &departures, handicap)
                                         : TAKT_OK;
    takt_buffer_free(&departures);
    return error;
}

static void follow_until(const model *from, const departure *next, takt_trial *trial) {
    takt_schedule_hint *hint = &trial->hint;
    trial->seed = from->seed;
    trial->switch_level = from->switch_level;
    hint->terms.is_guided = true;
    hint->terms.leaves_at = next->behind ? next->behind : next->event;
    hint->terms.delays[0] = next->delay;
    takt_buffer_append(&hint->steps, from->steps.data, from->steps.size);
    if (!next->behind || hint->steps.failed)
        return;
    takt_hint_step *place = takt_schedule_hint_at(hint, next->event - 1), postponed = *place;
    memmove(place, place + 1, (next->behind - next->event) * sizeof *place);
    place[next->behind - next->event] = postponed;
}

bool takt_corpus_vary(takt_corpus *corpus, takt_random *dice, takt_trial *trial) {
    while (model_count(corpus)) {
        model *from = least_varied(corpus, dice);
        from->departures.size -= sizeof(departure);
        const departure *next = (const departure *)(from->departures.data + from->departures.size);
        bool is_new = may_try(corpus, next->history);
        if (is_new) {
            follow_until(from, next, trial);
            from->variations++;
        }
        if (!from->departures.size)
            drop_model(corpus, from);
        if (is_new)
            return true;
    }
    return false;
}
