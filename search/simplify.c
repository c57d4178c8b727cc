#include "search/simplify.h"

typedef struct simplifier {
    takt_search *search;
    takt_simplifying *task;
    takt_schedule_hint order; /* fails with the hint steps that are held */
    takt_trial trial;
    takt_error error;
} simplifier;

static bool goes_on(const simplifier *s) {
    return !s->error && !takt_search_is_interrupted(s->search) &&
           s->task->runs < s->task->most_runs;
}

bool takt_has_departed(const takt_trial *trial, uint32_t event) {
    return takt_trial_remark(trial, event).flags & TAKT_STEP_DEPARTED;
}

static uint64_t count_departures(const takt_trial *trial) {
    uint64_t count = 0;
    for (uint32_t event = 1; event <= takt_event_count(&trial->schedule); event++)
        count += takt_has_departed(trial, event);
    return count;
}

static bool fails(simplifier *s, uint64_t variation) {
    s->error = takt_search_follow(s->search, s->task->seed,
                                  (takt_schedule_hint_terms){.variation = variation},
                                  &s->order.steps, &s->trial);
    s->task->runs++;
    bool has_failed = s->trial.symptom.signature == s->task->signature;
    /* A variation keeps no count of what it passes over once it has left the hint steps. */
    if (has_failed && !variation &&
        (!s->task->best.is_done || count_departures(&s->trial) <= count_departures(&s->task->best)))
        takt_trial_move(&s->task->best, &s->trial);
    if (s->task->show_progress)
        s->task->show_progress(s->task->runs, count_departures(&s->task->best));
    return has_failed;
}

static void take_order(simplifier *s, const takt_schedule *schedule) {
    s->order.steps.size = 0;
    if (!s->error)
        s->error = takt_schedule_to_hint_steps(schedule, &s->order.steps);
}

/* A parallel recording's order is followed only roughly, so it may take a search to fail alike. */
static void reproduce(simplifier *s, const takt_schedule *original) {
    for (uint64_t variation = 0; goes_on(s) && !s->task->best.is_done; variation++) {
        take_order(s, original);
        if (!s->error && fails(s, variation) && variation) {
            take_order(s, &s->trial.schedule);
            if (!s->error)
                fails(s, 0);
        }
    }
}

/* Lets go of the held hint steps from `first` on, `count` at most, if the run then still fails.
 * Returns the place after them. */
static size_t try_release(simplifier *s, size_t first, size_t count, size_t *held) {
    takt_buffer released = {0};
    size_t end = first;
    for (; end < takt_schedule_hint_length(&s->order) && released.size < count * sizeof end;
         end++) {
        if (takt_schedule_hint_at(&s->order, end)->is_held)
            takt_buffer_append(&released, &end, sizeof end);
    }
    const size_t *places = (const size_t *)released.data;
    count = released.size / sizeof *places;
    for (size_t i = 0; i < count; i++)
        takt_schedule_hint_at(&s->order, places[i])->is_held = false;
    if (released.failed)
        s->error = takt_error_no_memory();
    bool is_spared = count && !s->error && fails(s, 0);
    for (size_t i = 0; i < count && !is_spared; i++)
        takt_schedule_hint_at(&s->order, places[i])->is_held = true;
    *held -= is_spared ? count : 0;
    takt_buffer_free(&released);
    return end;
}

/* Tries to do without all of the held hint steps, then each half, and so on down to each one. */
static void release_all_spare(simplifier *s) {
    size_t held = 0;
    for (size_t i = 0; i < takt_schedule_hint_length(&s->order); i++)
        held += takt_schedule_hint_at(&s->order, i)->is_held;
    for (size_t count = held; held && goes_on(s);
         count = (count < held ? count + 1 : held + 1) / 2) {
        for (size_t place = 0; place < takt_schedule_hint_length(&s->order) && goes_on(s);)
            place = try_release(s, place, count, &held);
        if (count == 1)
            return;
    }
}

static void hold_only_departures(simplifier *s) {
    for (uint32_t event = 1; event <= takt_event_count(&s->task->best.schedule) && !s->error;
         event++)
        takt_schedule_hint_at(&s->order, event - 1)->is_held =
            takt_has_departed(&s->task->best, event);
}

/* At first every step is held, since one long delay may do what many short ones did. */
static void reduce(simplifier *s) {
    take_order(s, &s->task->best.schedule);
    release_all_spare(s);
    for (uint64_t before = UINT64_MAX; goes_on(s) && count_departures(&s->task->best) < before;) {
        before = count_departures(&s->task->best);
        take_order(s, &s->task->best.schedule);
        hold_only_departures(s);
        release_all_spare(s);
    }
    s->task->is_minimal = goes_on(s);
}

takt_error takt_simplify(takt_search *search, const takt_schedule *original,
                         takt_simplifying *task) {
    simplifier s = {.search = search, .task = task};
    reproduce(&s, original);
    if (!s.error && task->best.is_done) {
        task->departures_before = count_departures(&task->best);
        reduce(&s);
    }
    takt_trial_free(&s.trial);
    takt_schedule_hint_free(&s.order);
    return s.error;
}
