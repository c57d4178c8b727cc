#include "replay/guide.h"

#include "base/real_time.h"
#include "replay/state.h"

/* A timer that is set a moment later can fall in the next tick of its wheel. */
static const uint64_t DEADLINE_SLACK_NS = 10 * TAKT_NS_PER_MS;

enum {
    /* After this many in a row, steps that the hint does not know hold up no other. */
    PATIENCE_STEPS = 2000,
};

bool takt_guide_init(takt_guide *guide, const takt_schedule_hint *hint, takt_random dice) {
    *guide = (takt_guide){.hint = hint, .is_leading = true, .dice = dice};
    for (size_t i = 0; i < takt_schedule_hint_length(hint); i++) {
        const takt_hint_step *hint_step = takt_schedule_hint_at(hint, i);
        uint32_t known = guide->ranks.count;
        uint32_t rank = takt_numbering_add(&guide->ranks, hint_step->key);
        if (!rank)
            return false;
        if (rank > known)
            takt_buffer_append(&guide->hint_steps, &hint_step, sizeof(void *));
    }
    guide->leaves_at_rank = UINT64_MAX;
    if (hint->terms.leaves_at) {
        guide->leaves_at_rank = takt_numbering_find(
            &guide->ranks, takt_schedule_hint_at(hint, hint->terms.leaves_at - 1)->key);
    } else if (hint->terms.variation && takt_random_below(&guide->dice, 3) == 0) {
        guide->leaves_at_rank = takt_random_below(&guide->dice, guide->ranks.count);
    } else if (hint->terms.variation) {
        guide->leaves_at_rank = guide->ranks.count;
        guide->postponing_odds = UINT64_C(4) << takt_random_below(&guide->dice, 7);
        guide->longest_postponement = UINT64_C(4) << takt_random_below(&guide->dice, 7);
    }
    return !guide->hint_steps.failed;
}

void takt_guide_free(takt_guide *guide) {
    takt_event_keys_free(&guide->keys);
    takt_numbering_free(&guide->ranks);
    takt_buffer_free(&guide->hint_steps);
}

static const takt_hint_step *hint_step_of(const takt_guide *guide, uint64_t key, uint64_t *rank) {
    *rank = takt_numbering_find(&guide->ranks, key);
    return *rank ? ((const takt_hint_step **)guide->hint_steps.data)[*rank - 1] : NULL;
}

static const takt_hint_step *held_hint_step_of(const takt_guide *guide, uint64_t key) {
    uint64_t rank;
    const takt_hint_step *hint_step = hint_step_of(guide, key, &rank);
    return hint_step && hint_step->is_held ? hint_step : NULL;
}

static uint64_t key_of(takt_guide *guide, const takt_choice *choice) {
    const takt_party *party = takt_choice_party(choice);
    if (choice->kind == TAKT_CHOICE_MOVE)
        return party->outbox_head->key;
    return takt_event_keys_next(&guide->keys, party->id, party->system_messages > 0);
}

/* Here a choice's priority is its rank, and the least goes first. */
static void weigh(takt_guide *guide, takt_choice *choice) {
    const takt_hint_step *hint_step = hint_step_of(guide, key_of(guide, choice), &choice->priority);
    choice->is_weighed = true;
    choice->is_known = hint_step != NULL;
    choice->is_held = hint_step && hint_step->is_held;
    if (!hint_step)
        choice->priority = guide->unknown_steps < PATIENCE_STEPS ? guide->rank : UINT64_MAX;
    /* What the hint does not know is what a change to the program has brought. */
    uint64_t odds = hint_step ? guide->postponing_odds : 4;
    if (guide->postponing_odds && choice->priority != UINT64_MAX &&
        takt_random_below(&guide->dice, odds) == 0) {
        choice->priority += 1 + takt_random_below(&guide->dice, guide->longest_postponement);
        choice->is_held = true;
    }
}

/* The rank of a timer or wait if the hint has seen it expire, and otherwise UINT64_MAX. */
static uint64_t expired_rank(takt_scheduler *scheduler, const takt_alarm *alarm) {
    uint64_t rank;
    const takt_hint_step *hint_step =
        hint_step_of(&scheduler->guide, key_of(&scheduler->guide, alarm->choice), &rank);
    bool has_expired = hint_step && hint_step->time_ns && !scheduler->outside &&
                       alarm->deadline_ns <= hint_step->time_ns + DEADLINE_SLACK_NS;
    return has_expired ? rank : UINT64_MAX;
}

static uint64_t least_expired_rank(takt_scheduler *scheduler) {
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < takt_agenda_count(&scheduler->agenda); i++) {
        uint64_t rank = expired_rank(scheduler, takt_agenda_at(&scheduler->agenda, i));
        least = rank < least ? rank : least;
    }
    return least;
}

/* Whether the hint has the next deadline pass before this step, though what expires then goes
 * later. The step may set a timer of its own, which must not come due too soon. */
static bool comes_after_deadline(takt_scheduler *scheduler, const takt_choice *choice) {
    const takt_alarm *alarm = takt_agenda_first(&scheduler->agenda);
    const takt_hint_step *hint_step =
        held_hint_step_of(&scheduler->guide, key_of(&scheduler->guide, choice));
    return alarm && hint_step && hint_step->time_ns >= alarm->deadline_ns &&
           expired_rank(scheduler, alarm) != UINT64_MAX;
}

static void hurry(takt_scheduler *scheduler) {
    const takt_alarm *first = takt_agenda_first(&scheduler->agenda);
    for (size_t i = 0; i < takt_agenda_count(&scheduler->agenda); i++) {
        const takt_alarm *alarm = takt_agenda_at(&scheduler->agenda, i);
        alarm->choice->is_hurried = alarm->deadline_ns == first->deadline_ns;
    }
    if (first)
        takt_faults_count_delay(scheduler);
}

static void remark_on_near_deadline(takt_scheduler *scheduler) {
    if (!takt_faults_could_delay(scheduler))
        return;
    const takt_alarm *alarm = takt_agenda_first(&scheduler->agenda);
    scheduler->guide.remark.near_key = key_of(&scheduler->guide, alarm->choice);
    scheduler->guide.remark.near_ns = alarm->deadline_ns;
}

static void leave(takt_scheduler *scheduler, takt_offers offers) {
    scheduler->guide.is_leading = false;
    for (size_t i = 0; i < offers.count; i++)
        offers.items[i]->is_weighed = false;
}

takt_choice *takt_guide_pick(takt_scheduler *scheduler) {
    takt_guide *guide = &scheduler->guide;
    takt_offers offers = takt_offers_list(scheduler);
    uint64_t least = least_expired_rank(scheduler);
    for (size_t i = 0; i < offers.count; i++) {
        if (!offers.items[i]->is_weighed)
            weigh(guide, offers.items[i]);
        if (offers.items[i]->priority < least)
            least = offers.items[i]->priority;
    }
    takt_choice *chosen = NULL;
    for (size_t i = 0; i < offers.count; i++) {
        takt_choice *choice = offers.items[i];
        if ((!choice->is_held || choice->priority == least) &&
            (!chosen || choice->age < chosen->age))
            chosen = choice;
    }
    if (chosen && comes_after_deadline(scheduler, chosen))
        chosen = NULL;
    for (size_t i = 0; i < offers.count; i++)
        offers.items[i]->has_departed |= !chosen || offers.items[i]->age < chosen->age;
    if (!offers.count)
        return takt_offers_oldest(scheduler);
    if (!chosen) {
        hurry(scheduler);
        return NULL;
    }

    remark_on_near_deadline(scheduler);
    guide->unknown_steps = chosen->is_known ? 0 : guide->unknown_steps + 1;
    if (chosen->priority != UINT64_MAX)
        guide->rank = chosen->priority;
    bool is_lost = guide->hint->terms.variation && guide->unknown_steps >= PATIENCE_STEPS;
    if (guide->rank >= guide->leaves_at_rank || is_lost)
        leave(scheduler, offers);
    return chosen;
}

void takt_guide_count_system_message(takt_scheduler *scheduler, takt_id actor, int change) {
    takt_party *party = scheduler->guide.is_leading ? takt_party_find(scheduler, actor) : NULL;
    if (party) {
        party->system_messages += change;
        party->start.is_weighed = false;
    }
}

bool takt_guide_pauses(takt_scheduler *scheduler) {
    takt_guide *guide = &scheduler->guide;
    const takt_party *party = scheduler->running->top;
    if (guide->hint->terms.pauses_often)
        return true;
    bool pauses = held_hint_step_of(guide, takt_event_keys_after_pause(&guide->keys, party->id));
    for (const takt_pending_message *pending = party->outbox_head; pending && !pauses;
         pending = pending->next)
        pauses = pending->kind == TAKT_PENDING_MESSAGE && held_hint_step_of(guide, pending->key);
    if (!pauses && guide->postponing_odds)
        pauses = takt_random_below(&guide->dice, guide->postponing_odds) == 0;
    scheduler->running->resume.has_departed = pauses;
    return pauses;
}

bool takt_guide_pauses_at_point(takt_scheduler *scheduler) {
    takt_guide *guide = &scheduler->guide;
    const takt_switching *point = &scheduler->switching;
    uint64_t rank;
    const takt_hint_step *hint_step =
        hint_step_of(guide,
                     takt_event_keys_after_point(&guide->keys, scheduler->step.owner, point->site,
                                                 point->in_all),
                     &rank);
    if (guide->hint->terms.pauses_often)
        return hint_step != NULL;
    return (hint_step && hint_step->is_held) ||
           (guide->postponing_odds && takt_scheduler_others_wait(scheduler, 0) &&
            takt_random_below(&guide->dice, guide->postponing_odds) == 0);
}

bool takt_guide_loses(const takt_guide *guide, const takt_pending_message *pending) {
    const takt_hint_step *hint_step = held_hint_step_of(guide, pending->key);
    return hint_step && hint_step->is_lost;
}
