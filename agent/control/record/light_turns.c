#include "agent/control/record/light_turns.h"

#include <stdlib.h>
#include <string.h>

#include "agent/control/record/thread_log.h"
#include "base/real_time.h"

enum {
    /* How long a lease's turns should take in all, judging by those before. */
    LEASE_NS = 24 * 1000,
};

void takt_light_turns_offer(takt_thread_log *log) {
    takt_thread *thread = log->thread;
    takt_lease *lease = &thread->lease;
    if (log->turn || !lease->seat || !thread->hash_state || thread->is_virtual ||
        thread->acting != &thread->own || takt_thread_logs_are_watched())
        return;
    uint64_t now_ns = takt_real_time_ns();
    uint64_t turns = LEASE_NS * (log->light_turns + 1) / (now_ns - log->offered_ns + 1);
    log->offered_ns = now_ns;
    log->light_turns = 0;
    if (turns < 2 ||
        (!lease->turns && !(lease->turns = calloc(TAKT_MOST_LIGHT_TURNS, sizeof *lease->turns))))
        return;
    /* In this order, since a recording stops in the other. */
    lease->tick = takt_journal_await_ticks(log->journal);
    if (!takt_thread_log_is_recorded(log))
        return;
    lease->time = now_ns > lease->time ? now_ns : lease->time;
    lease->turn_limit = turns < TAKT_MOST_LIGHT_TURNS ? turns : TAKT_MOST_LIGHT_TURNS;
    lease->effect_count = 0;
    lease->effect_limit = TAKT_STEP_CAPACITY;
    lease->hashes = thread->hash_state;
    lease->state = TAKT_LEASE_BETWEEN_TURNS;
}

/* `step` is zero but for what this sets. */
static void describe(const takt_thread_log *log, const takt_light_turn *turn, uint64_t effects_end,
                     takt_step *step) {
    step->kind = TAKT_STEP_MESSAGE;
    step->name = (takt_name)turn->name;
    step->unwrapped = turn->unwrapped == turn->name ? 0 : (takt_name)turn->unwrapped;
    step->owner = turn->owner;
    step->sender = turn->sender;
    step->ordinal = turn->ordinal;
    step->time_ns = turn->time_ns - log->start_ns;
    step->effects = log->effects + turn->first_effect;
    step->effect_count = (uint32_t)(effects_end - turn->first_effect);
}

static uint64_t effects_end_of(const takt_lease *lease, uint64_t index) {
    return index + 1 < lease->turn_count ? lease->turns[index + 1].first_effect
                                         : lease->effect_count;
}

static void write_ended(takt_thread_log *log, uint64_t count) {
    const takt_lease *lease = &log->thread->lease;
    takt_step step = {0};
    for (uint64_t i = 0; i < count; i++) {
        describe(log, &lease->turns[i], effects_end_of(lease, i), &step);
        takt_journal_add_step(log->journal, &log->page, &step);
        takt_totals_add(log->thread, NULL, takt_step_message(&step), 1, 0);
    }
}

static void open_step_of(takt_thread_log *log, const takt_light_turn *turn) {
    takt_lease *lease = &log->thread->lease;
    log->step = (takt_step){.inputs = log->inputs};
    describe(log, turn, lease->effect_count, &log->step);
    lease->effect_count = log->step.effect_count;
    log->step.effects =
        memmove(log->effects, log->step.effects, lease->effect_count * sizeof(takt_effect));
    log->is_open = true;
}

static void enter(takt_thread_log *log, const takt_light_turn *turn) {
    takt_actor *actor = turn->actor;
    actor->stamp = (takt_cause){turn->sender, turn->ordinal};
    actor->is_scheduled = true;
    actor->turn =
        (takt_open_turn){&actor->account.owner, TAKT_STEP_MESSAGE, (takt_name)turn->name, NULL};
    log->turn = &actor->turn;
    actor->account.owner.hashes = *log->thread->hash_state;
    takt_account_enter(&actor->account, log->thread, (takt_name)turn->unwrapped);
}

void takt_light_turns_take_over(takt_thread *thread) {
    takt_thread_log *log = thread->scheduler;
    takt_lease *lease = &thread->lease;
    const takt_light_turn *open =
        lease->state == TAKT_LEASE_IN_LIGHT_TURN ? &lease->turns[lease->turn_count - 1] : NULL;
    if (takt_thread_log_begin_change(log)) {
        write_ended(log, lease->turn_count - (open != NULL));
        if (open)
            open_step_of(log, open);
    } else {
        takt_thread_log_end_change(log);
        takt_thread_logs_await_stop();
        takt_thread_log_begin_change(log);
    }
    log->light_turns += lease->turn_count;
    lease->turn_count = 0;
    takt_lease_revoke(lease);
    takt_thread_log_end_change(log);
    if (open)
        enter(log, open);
}

/* The thread may yet add to its last turn, and begin one that it was about to. */
static takt_lease steady_copy(const takt_lease *lease) {
    takt_lease copy;
    do {
        uint64_t count = __atomic_load_n(&lease->turn_count, __ATOMIC_ACQUIRE);
        uint64_t state = __atomic_load_n(&lease->state, __ATOMIC_ACQUIRE);
        uint64_t effects = __atomic_load_n(&lease->effect_count, __ATOMIC_ACQUIRE);
        copy = (takt_lease){.state = state,
                            .turn_count = count,
                            .effect_count = effects,
                            .accesses = lease->accesses,
                            .turns = lease->turns};
    } while (copy.turn_count != __atomic_load_n(&lease->turn_count, __ATOMIC_ACQUIRE));
    return copy;
}

void takt_light_turns_write_last(const takt_thread_log *log, takt_journal_page *page) {
    takt_lease lease = steady_copy(&log->thread->lease);
    takt_trace_writer *writer = takt_run_writer(takt_run_current());
    takt_step step = {0};
    for (uint64_t i = 0; i < lease.turn_count; i++) {
        describe(log, &lease.turns[i], effects_end_of(&lease, i), &step);
        if (i + 1 == lease.turn_count && lease.state == TAKT_LEASE_IN_LIGHT_TURN) {
            step.ending = TAKT_ENDING_PAUSED;
            step.accesses = lease.accesses;
        } else {
            takt_trace_writer_count_message(writer, takt_step_message(&step), 1, 0);
            takt_trace_writer_count_run(writer, 1, 0, 0);
        }
        takt_journal_add_step(log->journal, page, &step);
    }
}
