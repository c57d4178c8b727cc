#include "search/shrink.h"

#include "base/real_time.h"
#include "search/keeping.h"

typedef struct shrinker {
    const takt_shrink_plan *plan;
    takt_shrinking *result;
    takt_search search;
    uint64_t seed;
    uint64_t signature;
    uint64_t most_runs;
    takt_schedule_hint order; /* fails with the hint steps that are held */
    takt_trial best;          /* the failing run with the fewest departures */
    takt_trial trial;
    takt_error error;
} shrinker;

static bool goes_on(const shrinker *s) {
    return !s->error && !takt_search_is_interrupted(&s->search) && s->result->runs < s->most_runs;
}

static bool has_departed(const takt_trial *trial, uint32_t event) {
    return takt_trial_remark(trial, event).flags & TAKT_STEP_DEPARTED;
}

static uint64_t count_departures(const takt_trial *trial) {
    uint64_t count = 0;
    for (uint32_t event = 1; event <= takt_event_count(&trial->schedule); event++)
        count += has_departed(trial, event);
    return count;
}

static bool fails(shrinker *s, uint64_t variation) {
    s->error =
        takt_search_follow(&s->search, s->seed, (takt_schedule_hint_terms){.variation = variation},
                           &s->order.steps, &s->trial);
    s->result->runs++;
    bool has_failed = s->trial.symptom.signature == s->signature;
    /* A variation keeps no count of what it passes over once it has left the hint steps. */
    if (has_failed && !variation &&
        (!s->best.is_done || count_departures(&s->trial) <= count_departures(&s->best)))
        takt_trial_move(&s->best, &s->trial);
    if (s->plan->show_progress)
        s->plan->show_progress(s->result->runs, count_departures(&s->best));
    return has_failed;
}

static void take_order(shrinker *s, const takt_schedule *schedule) {
    s->order.steps.size = 0;
    if (!s->error)
        s->error = takt_schedule_to_hint_steps(schedule, &s->order.steps);
}

/* A parallel recording's order is followed only roughly, so it may take a search to fail alike. */
static void reproduce(shrinker *s, const takt_schedule *original) {
    for (uint64_t variation = 0; goes_on(s) && !s->best.is_done; variation++) {
        take_order(s, original);
        if (!s->error && fails(s, variation) && variation) {
            take_order(s, &s->trial.schedule);
            if (!s->error)
                fails(s, 0);
        }
    }
    if (!s->error && !s->best.is_done && !takt_search_is_interrupted(&s->search))
        s->error = takt_error_new("%s replays, but no seeded run near it fails in the same way, so "
                                  "there is nothing to shrink",
                                  s->plan->trace);
}

/* Lets go of the held hint steps from `first` on, `count` at most, if the run then still fails.
 * Returns the place after them. */
static size_t try_release(shrinker *s, size_t first, size_t count, size_t *held) {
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
static void release_all_spare(shrinker *s) {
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

static void hold_only_departures(shrinker *s) {
    for (uint32_t event = 1; event <= takt_event_count(&s->best.schedule) && !s->error; event++)
        takt_schedule_hint_at(&s->order, event - 1)->is_held = has_departed(&s->best, event);
}

/* At first every step is held, since one long delay may do what many short ones did. */
static void reduce(shrinker *s) {
    take_order(s, &s->best.schedule);
    release_all_spare(s);
    for (uint64_t before = UINT64_MAX; goes_on(s) && count_departures(&s->best) < before;) {
        before = count_departures(&s->best);
        take_order(s, &s->best.schedule);
        hold_only_departures(s);
        release_all_spare(s);
    }
    s->result->is_minimal = goes_on(s);
}

static takt_error tell_departures(takt_shrinking *result) {
    const takt_trial *trial = &result->finding.trial;
    const takt_schedule *replayed = &result->finding.replayed.schedule;
    /* A replay takes the same steps, and knows their source lines. */
    const takt_schedule *told =
        replayed->hash == trial->schedule.hash ? replayed : &trial->schedule;
    for (uint32_t event = 1; event <= takt_event_count(told); event++) {
        if (!has_departed(trial, event))
            continue;
        const takt_event *step = takt_event_at(told, event);
        takt_departure *departure = takt_buffer_extend(&result->departures, sizeof *departure);
        if (!departure)
            return takt_error_no_memory();
        *departure = (takt_departure){.is_loss = step->is_lost};
        takt_tell(&departure->event, told, event);
    }
    return TAKT_OK;
}

static takt_error conclude(shrinker *s, bool is_confirmed) {
    takt_finding *finding = &s->result->finding;
    finding->is_confirmed = is_confirmed;
    takt_trial_move(&finding->trial, &s->best);
    takt_error error = takt_finding_keep(finding, s->plan->out);
    if (!error)
        error = tell_departures(s->result);
    return error || !is_confirmed
               ? error
               : takt_race_find(&s->search, &finding->trial, &finding->replayed, &finding->race);
}

/* Replays the trace, which shows how it fails under these criteria and with this program. */
static takt_error learn_failure(shrinker *s, takt_trial *original) {
    *original = (takt_trial){.replay = s->plan->trace, .is_fresh = true};
    takt_error error = takt_search_run(&s->search, original);
    if (error || !original->is_done)
        return error;
    if (original->has_diverged)
        return takt_error_new("%s\n%s no longer fits the program; takt explore --from searches "
                              "around it",
                              takt_buffer_text(&original->sentence), s->plan->trace);
    if (original->symptom.kind == TAKT_SYMPTOM_NONE || original->has_crashed)
        return takt_error_new("the replay of %s does not %s, so there is nothing to shrink",
                              s->plan->trace, original->has_crashed ? "finish" : "fail");
    s->signature = original->symptom.signature;
    return TAKT_OK;
}

static takt_error prepare_warm_jvm(shrinker *s, const takt_schedule *recorded) {
    takt_trial first = {
        .seed = s->seed, .switch_level = s->search.switch_level, .hint.terms.is_guided = true};
    const takt_trace_summary *run = takt_schedule_summary(recorded);
    if (takt_note_on_endless_run(run->notes, run->note_count))
        s->search.bounds = takt_search_last_bounds(&s->search);
    takt_error error = takt_schedule_to_hint_steps(recorded, &first.hint.steps);
    if (!error)
        error = takt_search_probe(&s->search, &first);
    if (!error && first.is_done)
        error = takt_search_calibrate(&s->search, &first);
    takt_trial_free(&first);
    return error;
}

/* Leaves no best run if it was interrupted before it had one. */
static takt_proof find_simplest(shrinker *s, const takt_schedule *recorded) {
    takt_proof proof = TAKT_UNCONFIRMED;
    s->most_runs = s->result->runs + s->plan->runs;
    reproduce(s, recorded);
    if (s->error || !s->best.is_done)
        return proof;
    s->result->departures_before = count_departures(&s->best);
    reduce(s);
    /* Ctrl-C ends the shrinking. What it has reached is still replayed, and kept. */
    s->result->signal = takt_worker_pool_resume(s->search.pool);
    if (!s->error)
        s->error = takt_search_confirm(&s->search, &s->best, &s->result->finding.replayed, &proof);
    if (proof == TAKT_WARM_ONLY)
        takt_trial_free(&s->best);
    return proof;
}

static takt_error shrink(shrinker *s, const takt_schedule *recorded) {
    s->error = learn_failure(s, &s->trial);
    if (!s->error)
        s->error = prepare_warm_jvm(s, recorded);
    takt_proof proof = find_simplest(s, recorded);
    /* This time every run has a fresh JVM. */
    if (proof == TAKT_WARM_ONLY && !s->result->signal)
        proof = find_simplest(s, recorded);
    return s->error || !s->best.is_done ? s->error : conclude(s, proof == TAKT_CONFIRMED);
}

takt_error takt_shrink(const takt_shrink_plan *plan, takt_shrinking *result) {
    *result = (takt_shrinking){0};
    uint64_t start_ns = takt_real_time_ns();
    shrinker s = {.plan = plan, .result = result};
    takt_schedule recorded;
    takt_error error = takt_schedule_load(&recorded, plan->trace);
    if (!error && !takt_event_count(&recorded))
        error = takt_error_new("%s holds no schedule to shrink", plan->trace);
    if (!error)
        error = takt_check_out(plan->out, plan->trace);
    if (!error) {
        const takt_trace_summary *run = takt_schedule_summary(&recorded);
        s.seed = run->options.seed;
        result->turns_before = run->step_turns;
        error = takt_search_inherit(plan->options, &run->options);
    }
    if (!error)
        error = takt_search_open(&s.search, plan->options, plan->criteria, plan->command);
    if (!error)
        error = shrink(&s, &recorded);
    if (!error && !result->signal)
        result->signal = takt_worker_pool_signal(s.search.pool);
    takt_search_close(&s.search);
    takt_trial_free(&s.best);
    takt_trial_free(&s.trial);
    takt_schedule_hint_free(&s.order);
    takt_schedule_free(&recorded);
    result->real_ns = takt_real_time_ns() - start_ns;
    return error;
}

void takt_shrinking_free(takt_shrinking *result) {
    takt_finding_free(&result->finding);
    takt_departure *departures = (takt_departure *)result->departures.data;
    for (size_t i = 0; i < result->departures.size / sizeof *departures; i++)
        takt_telling_free(&departures[i].event);
    takt_buffer_free(&result->departures);
}
