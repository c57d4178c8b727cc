#include "replay/strategy.h"

#include "replay/state.h"

enum {
    /* Comparing priorities takes a look at each step on offer. */
    MOST_COMPARED = 128,
    PATIENCE_STEPS = 2000,
    DELAY_DOUBLINGS = 8,
    RANDOM_PAUSE_ODDS = 4, /* a pause costs a thread switch */
};

/* Drawn priorities lie above this, and those of chains that have dropped below it. */
static const uint64_t FLOOR = UINT64_C(1) << 62;

takt_strategy takt_strategy_make(takt_picking picking, takt_random *dice) {
    static const takt_picking MIX[] = {TAKT_PICK_RANDOM, TAKT_PICK_PCT,  TAKT_PICK_PCT,
                                       TAKT_PICK_POS,    TAKT_PICK_POS,  TAKT_PICK_DELAY,
                                       TAKT_PICK_DELAY,  TAKT_PICK_DELAY};
    takt_picking by_seed = MIX[takt_random_below(dice, TAKT_COUNT(MIX))];
    takt_strategy strategy = {.picking = picking == TAKT_PICK_MIXED ? by_seed : picking,
                              .lowest = FLOOR};
    strategy.pause_odds = UINT64_C(1) << takt_random_below(dice, 3);
    /* A run's length is not known beforehand, so change points come at a rate. */
    strategy.change_odds = UINT64_C(8) << takt_random_below(dice, 6);
    strategy.delay_odds = UINT64_C(8) << takt_random_below(dice, 4);
    strategy.chains_by_party = takt_random_below(dice, 2);
    if (strategy.picking == TAKT_PICK_RANDOM)
        strategy.pause_odds = RANDOM_PAUSE_ODDS;
    if (strategy.picking == TAKT_PICK_OLDEST)
        strategy.pause_odds = 0;
    return strategy;
}

static uint64_t draw_priority(takt_scheduler *scheduler) {
    return takt_random_next(&scheduler->random) | FLOOR;
}

static uint64_t chain_priority(takt_scheduler *scheduler, const takt_choice *choice) {
    takt_strategy *strategy = &scheduler->strategy;
    if (strategy->chains_by_party) {
        takt_party *party = takt_choice_party(choice);
        if (!party->priority)
            party->priority = draw_priority(scheduler);
        return party->priority;
    }
    uint64_t inherited = strategy->heirloom;
    strategy->heirloom = 0;
    return inherited ? inherited : draw_priority(scheduler);
}

static void pass_chain_on(takt_scheduler *scheduler, const takt_choice *chosen) {
    takt_strategy *strategy = &scheduler->strategy;
    bool drops = takt_random_below(&scheduler->random, strategy->change_odds) == 0;
    strategy->heirloom = drops ? --strategy->lowest : chosen->priority;
    takt_choice_party(chosen)->priority = strategy->heirloom;
}

/* The sooner a step is due, the higher. Tasks and threads are few, and are what races with actors
 * through shared state, so they are put off more often. */
static uint64_t delayed_priority(takt_scheduler *scheduler, const takt_choice *choice) {
    takt_random *dice = &scheduler->random;
    const takt_party *party = takt_choice_party(choice);
    uint64_t odds = scheduler->strategy.delay_odds;
    if (party->kind != TAKT_STEP_MESSAGE && choice->kind != TAKT_CHOICE_MOVE)
        odds = party->has_run ? odds / 2 : 2;
    uint64_t delay = takt_random_below(dice, 3);
    if (takt_random_below(dice, odds) == 0) {
        uint64_t least = UINT64_C(2) << takt_random_below(dice, DELAY_DOUBLINGS);
        delay = least + takt_random_below(dice, least);
    }
    return UINT64_MAX - scheduler->steps - delay;
}

static uint64_t priority_of(takt_scheduler *scheduler, const takt_choice *choice) {
    if (scheduler->strategy.picking == TAKT_PICK_PCT)
        return chain_priority(scheduler, choice);
    if (scheduler->strategy.picking == TAKT_PICK_DELAY)
        return delayed_priority(scheduler, choice);
    return draw_priority(scheduler);
}

/* The mailbox or party that the step acts on. */
static takt_id object_of(const takt_choice *choice) {
    const takt_party *party = takt_choice_party(choice);
    return choice->kind == TAKT_CHOICE_MOVE ? party->outbox_head->target : party->id;
}

static void redraw_rivals(takt_scheduler *scheduler, takt_offers offers,
                          const takt_choice *chosen) {
    for (size_t i = 0; i < offers.count; i++) {
        if (object_of(offers.items[i]) == object_of(chosen))
            offers.items[i]->priority = draw_priority(scheduler);
    }
}

static takt_choice *pick_by_priority(takt_scheduler *scheduler) {
    takt_offers offers = takt_offers_list(scheduler);
    takt_choice *highest = NULL;
    /* Which of several new steps carries a chain on must not follow from their places. */
    size_t first = takt_random_below(&scheduler->random, offers.count);
    for (size_t i = 0; i < offers.count; i++) {
        takt_choice *choice = offers.items[(first + i) % offers.count];
        if (!choice->is_weighed)
            choice->priority = priority_of(scheduler, choice);
        choice->is_weighed = true;
        if (!highest || choice->priority > highest->priority)
            highest = choice;
        if (scheduler->steps_written - choice->enabler > PATIENCE_STEPS)
            scheduler->strategy.picking = TAKT_PICK_RANDOM;
    }
    if (!highest)
        return takt_offers_oldest(scheduler);
    if (scheduler->strategy.picking == TAKT_PICK_PCT)
        pass_chain_on(scheduler, highest);
    else if (scheduler->strategy.picking == TAKT_PICK_POS)
        redraw_rivals(scheduler, offers, highest);
    return highest;
}

takt_choice *takt_strategy_pick(takt_scheduler *scheduler) {
    if (scheduler->strategy.picking == TAKT_PICK_OLDEST)
        return takt_offers_oldest(scheduler);
    size_t count = takt_offers_count(scheduler);
    if (scheduler->strategy.picking != TAKT_PICK_RANDOM && count <= MOST_COMPARED)
        return pick_by_priority(scheduler);
    return takt_offers_at(scheduler, takt_random_below(&scheduler->random, count));
}
