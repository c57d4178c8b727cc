/* Chooses the next step. */
#include <utlist.h>

#include "replay/state.h"

/* How many steps a strand that is back from outside waits for the others to rest. */
enum {
    RETURN_PATIENCE = 10000
};

static size_t offered_by(const takt_job_pool *pool) {
    size_t count = pool->busy < pool->width ? takt_choices_count(&pool->ready) : 0;
    return pool->ordered && count > 1 ? 1 : count;
}

static size_t count_offered(const takt_scheduler *scheduler) {
    size_t count = takt_choices_count(&scheduler->ready);
    const takt_job_pool *pool;
    DL_FOREACH(scheduler->pools, pool) {
        count += offered_by(pool);
    }
    return count;
}

bool takt_scheduler_others_wait(const takt_scheduler *scheduler, uint64_t within_ns) {
    const takt_alarm *alarm = takt_agenda_first(&scheduler->agenda);
    if (alarm && (alarm->deadline_ns <= scheduler->now_ns ||
                  alarm->deadline_ns - scheduler->now_ns <= within_ns))
        return true;
    return scheduler->returning.oldest || count_offered(scheduler) > 0;
}

static takt_choice *pick_random(takt_scheduler *scheduler) {
    size_t index = takt_random_below(&scheduler->random, count_offered(scheduler));
    const takt_job_pool *pool;
    DL_FOREACH(scheduler->pools, pool) {
        if (index < offered_by(pool))
            return pool->ordered ? pool->ready.oldest : takt_choices_at(&pool->ready, index);
        index -= offered_by(pool);
    }
    return takt_choices_at(&scheduler->ready, index);
}

static takt_choice *pick_oldest(const takt_scheduler *scheduler) {
    takt_choice *oldest = scheduler->ready.oldest;
    const takt_job_pool *pool;
    DL_FOREACH(scheduler->pools, pool) {
        if (offered_by(pool) && (!oldest || pool->ready.oldest->age < oldest->age))
            oldest = pool->ready.oldest;
    }
    return oldest;
}

static void admit_returning(takt_scheduler *scheduler) {
    takt_choice *first = scheduler->returning.oldest;
    if (first && (scheduler->steps - first->age >= RETURN_PATIENCE || !count_offered(scheduler)))
        takt_strand_make_ready(scheduler, first->subject);
}

static takt_decision move(takt_scheduler *scheduler, takt_party *sender) {
    takt_step step = {.kind = TAKT_STEP_MOVE, .owner = sender->id, .time_ns = scheduler->now_ns};
    scheduler->settings.write_step(scheduler->settings.context, &step);
    scheduler->expected = NULL;
    takt_parcel *parcel = takt_outbox_pop(scheduler, sender);
    takt_party_collect(scheduler, sender);
    return (takt_decision){.kind = TAKT_DECISION_MOVE, .parcel = parcel};
}

static takt_decision take(takt_scheduler *scheduler, takt_choice *choice) {
    scheduler->steps++;
    if (choice->kind == TAKT_CHOICE_MOVE)
        return move(scheduler, choice->subject);
    takt_choice_withdraw(choice);
    if (choice->kind == TAKT_CHOICE_STRAND) {
        takt_strand *strand = choice->subject;
        takt_turn_resume(scheduler, strand, false);
        return (takt_decision){.kind = TAKT_DECISION_RESUME, .strand = strand->user};
    }
    takt_party *party = choice->subject;
    scheduler->starting = party;
    return (takt_decision){
        .kind = TAKT_DECISION_START, .job = party->job, .pool = party->pool->user};
}

static uint64_t next_deadline(const takt_scheduler *scheduler) {
    const takt_alarm *alarm = takt_agenda_first(&scheduler->agenda);
    if (!alarm && !scheduler->outside)
        return TAKT_NEVER;
    uint64_t limit = scheduler->settings.until_ns;
    return alarm && alarm->deadline_ns < limit ? alarm->deadline_ns : limit;
}

static takt_decision decide_freely(takt_scheduler *scheduler) {
    takt_scheduler_advance(scheduler, scheduler->now_ns);
    admit_returning(scheduler);
    while (!count_offered(scheduler) && !takt_scheduler_reached_limit(scheduler)) {
        uint64_t deadline = next_deadline(scheduler);
        if (scheduler->outside) {
            uint64_t wait = deadline == TAKT_NEVER ? TAKT_NEVER : deadline - scheduler->now_ns;
            return (takt_decision){.kind = TAKT_DECISION_WAIT, .wait_ns = wait};
        }
        if (deadline == TAKT_NEVER)
            return (takt_decision){.kind = TAKT_DECISION_QUIET};
        takt_scheduler_advance(scheduler, deadline);
    }
    if (takt_scheduler_reached_limit(scheduler)) {
        takt_scheduler_halt(scheduler, TAKT_STOP_UNTIL);
        return (takt_decision){.kind = TAKT_DECISION_STOP};
    }
    bool in_order = scheduler->settings.picking == TAKT_PICK_OLDEST;
    takt_choice *choice = in_order ? pick_oldest(scheduler) : pick_random(scheduler);
    scheduler->now_ns += takt_random_below(&scheduler->random, scheduler->settings.tick_ns + 1);
    return take(scheduler, choice);
}

/* A parallel run's timer may fire just after it was cancelled, and then does nothing. */
static bool is_futile(const takt_scheduler *scheduler, const takt_step *step) {
    return step->kind == TAKT_STEP_TIMER && step->ending == TAKT_ENDING_DONE &&
           !step->effect_count && !takt_party_find(scheduler, step->owner);
}

static const takt_step *next_step(takt_scheduler *scheduler) {
    const takt_step *expected;
    while ((expected = takt_follow_next(scheduler)) && scheduler->settings.is_parallel &&
           is_futile(scheduler, expected)) {
        scheduler->turns++;
        scheduler->settings.write_step(scheduler->settings.context, expected);
        scheduler->expected = NULL;
    }
    return expected;
}

static takt_parcel *take_held(takt_scheduler *scheduler, const takt_step *step) {
    bool has_message = step->kind == TAKT_STEP_MESSAGE || step->kind == TAKT_STEP_SYSTEM_MESSAGE ||
                       step->kind == TAKT_STEP_DEAD_LETTER;
    return has_message ? takt_held_take(scheduler, step->sender, step->ordinal) : NULL;
}

static takt_decision decide_by_script(takt_scheduler *scheduler) {
    if (takt_scheduler_reached_limit(scheduler))
        takt_scheduler_halt(scheduler, TAKT_STOP_UNTIL);
    const takt_step *expected = next_step(scheduler);
    if (scheduler->stop != TAKT_STOP_NONE)
        return (takt_decision){.kind = TAKT_DECISION_STOP};

    takt_parcel *parcel = scheduler->held ? take_held(scheduler, expected) : NULL;
    if (parcel) {
        bool is_dead = expected->kind == TAKT_STEP_DEAD_LETTER;
        return (takt_decision){.kind = is_dead ? TAKT_DECISION_BURY : TAKT_DECISION_MOVE,
                               .parcel = parcel,
                               .expected = expected};
    }
    takt_choice *choice = takt_follow_choice(scheduler);
    if (choice)
        return take(scheduler, choice);
    if (expected->kind == TAKT_STEP_SIGNAL)
        return (takt_decision){.kind = TAKT_DECISION_SIGNAL, .signal = (int)expected->ordinal};
    if (scheduler->outside) {
        const takt_party *party = takt_party_find(scheduler, expected->owner);
        bool is_outside = party && party->strand && party->strand->state == TAKT_STRAND_OUTSIDE;
        return (takt_decision){.kind = TAKT_DECISION_WAIT,
                               .wait_ns = TAKT_NEVER,
                               .expected = expected,
                               .strand = is_outside ? party->strand->user : NULL};
    }
    takt_scheduler_give_up(scheduler);
    return (takt_decision){.kind = TAKT_DECISION_STOP};
}

void takt_scheduler_give_up(takt_scheduler *scheduler) {
    takt_follow_diverge(scheduler, TAKT_DIVERGED_UNAVAILABLE);
}

takt_decision takt_scheduler_decide(takt_scheduler *scheduler) {
    if (scheduler->stop != TAKT_STOP_NONE)
        return (takt_decision){.kind = TAKT_DECISION_STOP};
    return takt_scheduler_follows(scheduler) ? decide_by_script(scheduler)
                                             : decide_freely(scheduler);
}
