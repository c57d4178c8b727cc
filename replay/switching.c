#include "replay/switching.h"

#include "replay/state.h"

enum {
    /* A site that one step comes to more often is hot, and ever more of its visits are skipped. */
    HOT_VISITS = 32,
    MOST_DOUBLINGS = 13,
    /* A loop that has come so far may be waiting for somebody. */
    SPINNING_VISITS = HOT_VISITS + 8,
    NS_PER_SKIPPED_VISIT = 10,
    /* A seed's pauses end after so many, which keeps a long run's trace small. */
    MOST_PAUSES = 50000,
    MOST_COMPARED = 256,
};

typedef struct count {
    uint64_t in_all, in_step;
    uint64_t step; /* which `in_step` is about */
} count;

static uint64_t one_of(takt_random *dice, const uint64_t *values, size_t size) {
    return values[takt_random_below(dice, size)];
}

takt_switching takt_switching_make(const takt_scheduler_settings *settings, takt_random dice) {
    static const uint64_t PAUSE_ODDS[] = {1, 1, 2, 2, 4, 8, 16, 64, 512};
    static const uint64_t SITE_ODDS[] = {2, 3, 4, 4, 6, 8, 16, 32, 128};
    static const uint64_t DELAY_ODDS[] = {1, 1, 1, 2, 8};
    static const uint64_t PATIENCES[] = {4, 32, 1000, 1000};
    takt_switching switching = {.salt = takt_random_next(&dice)};
    if (settings->picking == TAKT_PICK_OLDEST)
        return switching;
    uint64_t style = takt_random_below(&dice, 5);
    if (style < 3)
        switching.pause_odds = one_of(&dice, PAUSE_ODDS, TAKT_COUNT(PAUSE_ODDS));
    if (style > 1)
        switching.site_odds = one_of(&dice, SITE_ODDS, TAKT_COUNT(SITE_ODDS));
    switching.delay_odds = one_of(&dice, DELAY_ODDS, TAKT_COUNT(DELAY_ODDS));
    switching.patience = one_of(&dice, PATIENCES, TAKT_COUNT(PATIENCES));
    return switching;
}

bool takt_switching_focus(takt_switching *switching, const takt_schedule_hint *hint) {
    if (!hint || !hint->terms.is_focused)
        return true;
    switching->focus = &hint->terms;
    switching->patience = hint->terms.patience;
    switching->awaited_party = hint->terms.delays[0].party;
    const uint32_t *sites = (const uint32_t *)hint->sites.data;
    bool has_room = true;
    for (size_t i = 0; i < hint->sites.size / sizeof *sites && has_room; i++)
        has_room = takt_numbering_add(&switching->sites, sites[i]) != 0;
    return has_room;
}

void takt_switching_free(takt_switching *switching) {
    takt_choices_free(&switching->delayed);
    takt_numbering_free(&switching->sites);
}

/* Parties that have come to the same sites count as one, so that a crowd does not drown the odd one
 * out. */
static takt_choice *pick_delayed(takt_scheduler *scheduler) {
    takt_choices *delayed = &scheduler->switching.delayed;
    size_t waiting = takt_choices_count(delayed);
    uint64_t draw = takt_random_next(&scheduler->random), least = UINT64_MAX;
    takt_choice *picked = NULL;
    for (size_t i = 0; i < waiting && i < MOST_COMPARED; i++) {
        takt_choice *choice = takt_choices_at(delayed, (draw % waiting + i) % waiting);
        uint64_t rank = takt_hash_pair(draw, takt_choice_party(choice)->visits.path);
        if (!picked || rank < least) {
            picked = choice;
            least = rank;
        }
    }
    return picked;
}

void takt_switching_admit(takt_scheduler *scheduler, bool at_once) {
    takt_switching *switching = &scheduler->switching;
    takt_choice *choice = switching->delayed.oldest;
    if (!choice)
        return;
    if (scheduler->steps - choice->age < switching->patience) {
        if (!at_once && takt_offers_count(scheduler))
            return;
        choice = pick_delayed(scheduler);
    }
    takt_scheduled_make_ready(scheduler, choice->subject);
}

void takt_visits_free(takt_visits *visits) {
    takt_numbering_free(&visits->sites);
    takt_buffer_free(&visits->counts);
}

static bool count_visit(takt_scheduler *scheduler, uint32_t site) {
    takt_visits *visits = &scheduler->running->top->visits;
    uint32_t number = takt_numbering_add(&visits->sites, site);
    count *so_far = number ? takt_array_at(&visits->counts, number - 1, sizeof *so_far) : NULL;
    if (!so_far) {
        takt_scheduler_fail(scheduler);
        return false;
    }
    visits->path += so_far->in_all ? 0 : takt_hash_pair(site, 0);
    if (so_far->step != scheduler->steps_written)
        *so_far = (count){.in_all = so_far->in_all, .step = scheduler->steps_written};
    scheduler->switching.site = site;
    scheduler->switching.in_all = ++so_far->in_all;
    scheduler->switching.in_step = ++so_far->in_step;
    return true;
}

static bool is_drawn(uint64_t hash, uint64_t odds) {
    return odds && hash % odds == 0;
}

static bool is_delayed_by_hint(takt_scheduler *scheduler) {
    takt_switching *switching = &scheduler->switching;
    const takt_site_delay *delays = switching->focus->delays;
    for (const takt_site_delay *delay = delays;
         delay < delays + TAKT_COUNT(switching->focus->delays); delay++) {
        if (delay->site != switching->site || (delay->visit && delay->visit != switching->in_all) ||
            (delay->party && delay->party != scheduler->step.owner))
            continue;
        switching->awaited_party = delay->party ? 0 : switching->awaited_party;
        return true;
    }
    return false;
}

/* By hashes and not by dice, so that one point more or less leaves the others as they were. */
static bool seed_pauses(takt_scheduler *scheduler) {
    takt_switching *switching = &scheduler->switching;
    if (switching->pauses >= MOST_PAUSES || !takt_scheduler_others_wait(scheduler, 0))
        return false;
    uint64_t site = takt_hash_pair(switching->salt, switching->site);
    uint64_t visit = takt_hash_pair(takt_hash_pair(site, scheduler->step.owner), switching->in_all);
    switching->delays = switching->focus ? is_delayed_by_hint(scheduler)
                                         : is_drawn(site, switching->site_odds) &&
                                               is_drawn(visit >> 32, switching->delay_odds);
    bool may_pause = !switching->focus || (switching->awaited_party != scheduler->step.owner &&
                                           takt_numbering_find(&switching->sites, switching->site));
    return switching->delays || (may_pause && is_drawn(visit, switching->pause_odds));
}

static bool pauses(takt_scheduler *scheduler, bool may_spin) {
    takt_switching *switching = &scheduler->switching;
    switching->delays = switching->gives_way = false;
    if (takt_scheduler_follows(scheduler))
        return takt_follow_ends_with(scheduler, TAKT_ENDING_PAUSED) &&
               scheduler->expected->site == switching->site &&
               scheduler->expected->accesses <= switching->in_step;
    switching->gives_way = may_spin && switching->in_step >= SPINNING_VISITS &&
                           (takt_scheduler_others_wait(scheduler, 0) ||
                            takt_scheduler_reached_limit(scheduler) != TAKT_STOP_NONE);
    if (switching->gives_way || scheduler->settings.pauses_at_every_point)
        return true;
    const takt_guide *guide = &scheduler->guide;
    return guide->is_leading || (guide->hint && guide->hint->terms.pauses_often)
               ? takt_guide_pauses_at_point(scheduler)
               : seed_pauses(scheduler);
}

bool takt_turn_reach_point(takt_scheduler *scheduler, uint32_t site, bool may_spin,
                           takt_visit *visit, uint32_t *skips) {
    *skips = 0;
    if (!takt_step_is_turn(scheduler->step.kind) || !count_visit(scheduler, site))
        return false;
    *visit = (takt_visit){(uint32_t)scheduler->steps_written + 1, site,
                          (uint32_t)scheduler->switching.in_all};
    uint64_t visits = scheduler->switching.in_step;
    if (visits > HOT_VISITS) {
        visits -= HOT_VISITS;
        *skips = (1U << (visits < MOST_DOUBLINGS ? visits : MOST_DOUBLINGS)) - 1;
    }
    /* Or a loop that waits for a sleeper would never see it wake. */
    if (may_spin)
        scheduler->now_ns += (uint64_t)*skips * NS_PER_SKIPPED_VISIT;
    return pauses(scheduler, may_spin);
}

void takt_turn_take_point(takt_scheduler *scheduler) {
    takt_switching *switching = &scheduler->switching;
    scheduler->step.site = switching->site;
    scheduler->step.visits = switching->in_all;
    scheduler->accesses = switching->in_step;
    switching->pauses += !switching->gives_way;
    if (switching->gives_way)
        takt_switching_admit(scheduler, true);
    bool is_free = !takt_scheduler_follows(scheduler) && !scheduler->guide.is_leading;
    scheduler->running->is_delayed = is_free && (switching->delays || switching->gives_way);
    scheduler->running->resume.has_departed = scheduler->guide.is_leading && !switching->gives_way;
}
