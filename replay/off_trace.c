/* Goes on where a parallel recorded schedule was left, first come first served, in virtual time.
 * The steps are still those of a parallel trace, with a MOVE for each message besides. */
#include "replay/state.h"

enum {
    STEP_NS = 1000
};

takt_decision takt_off_trace_move(takt_scheduler *scheduler, takt_pending_message *pending,
                                  takt_id sender, uint64_t ordinal) {
    takt_scheduler_write(scheduler, &(takt_step){.kind = TAKT_STEP_MOVE,
                                                 .owner = sender,
                                                 .sender = sender,
                                                 .ordinal = ordinal,
                                                 .time_ns = scheduler->now_ns});
    scheduler->expected = NULL;
    return (takt_decision){.kind = TAKT_DECISION_MOVE, .pending = pending};
}

/* A mailbox keeps its job, and is taken off offer here while it is empty. */
static bool is_resting(const takt_party *party) {
    return party && party->kind == TAKT_STEP_MESSAGE && party->job && !party->scheduled &&
           !party->start.set;
}

static takt_decision release_oldest(takt_scheduler *scheduler) {
    takt_step *turn = &scheduler->debugger_control.told;
    *turn = scheduler->debugger_control.reader.turn_of(scheduler->held.oldest);
    takt_pending_message *pending = takt_held_take(scheduler, turn->sender, turn->ordinal);
    if (!pending) {
        takt_scheduler_fail(scheduler);
        return (takt_decision){.kind = TAKT_DECISION_STOP};
    }
    if (turn->kind == TAKT_STEP_DEAD_LETTER)
        return (takt_decision){.kind = TAKT_DECISION_BURY, .pending = pending, .expected = turn};
    takt_party *receiver = takt_party_find(scheduler, turn->owner);
    if (is_resting(receiver))
        takt_scheduler_offer(scheduler, &receiver->pool->ready, &receiver->start);
    return takt_off_trace_move(scheduler, pending, turn->sender, turn->ordinal);
}

static takt_choice *oldest_with_work(takt_scheduler *scheduler) {
    for (;;) {
        takt_choice *choice = takt_offers_oldest(scheduler);
        const takt_party *party = choice ? takt_choice_party(choice) : NULL;
        if (!choice || choice->kind != TAKT_CHOICE_JOB || party->kind != TAKT_STEP_MESSAGE ||
            scheduler->debugger_control.reader.has_mail(party->job))
            return choice;
        takt_choice_withdraw(choice);
    }
}

/* Mail can come with no move, such as to the other routees of a balancing pool. */
static void rouse_mailboxes(takt_scheduler *scheduler) {
    for (takt_party *party = scheduler->parties; party; party = party->hh.next) {
        if (is_resting(party))
            takt_scheduler_offer(scheduler, &party->pool->ready, &party->start);
    }
}

takt_decision takt_off_trace_decide(takt_scheduler *scheduler) {
    takt_scheduler_advance(scheduler, scheduler->now_ns);
    while (scheduler->returning.oldest)
        takt_scheduled_make_ready(scheduler, scheduler->returning.oldest->subject);
    while (takt_scheduler_reached_limit(scheduler) == TAKT_STOP_NONE) {
        if (scheduler->held.oldest)
            return release_oldest(scheduler);
        takt_choice *choice = oldest_with_work(scheduler);
        if (!choice) {
            rouse_mailboxes(scheduler);
            choice = oldest_with_work(scheduler);
        }
        if (choice) {
            scheduler->now_ns += STEP_NS;
            return takt_debugger_control_take(scheduler, choice);
        }
        const takt_alarm *alarm = takt_agenda_first(&scheduler->agenda);
        /* One outsider is only the thread that will end the JVM. */
        if (scheduler->outside > 1)
            return (takt_decision){.kind = TAKT_DECISION_WAIT,
                                   .wait_ns =
                                       alarm ? alarm->deadline_ns - scheduler->now_ns : TAKT_NEVER};
        if (!alarm)
            return (takt_decision){.kind = TAKT_DECISION_QUIET};
        takt_scheduler_advance(scheduler, alarm->deadline_ns);
    }
    takt_scheduler_halt(scheduler, takt_scheduler_reached_limit(scheduler));
    return (takt_decision){.kind = TAKT_DECISION_STOP};
}
