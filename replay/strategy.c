#include "replay/strategy.h"

#include "replay/rivals.h"
#include "replay/state.h"

enum {
    /* A wait is long after so many steps, and more for each that was on offer at once. */
    PATIENCE_STEPS = 2000,
    PATIENCE_PER_OFFER = 8,
    SPELL_STEPS = 1000,
    SPELL_PER_OFFER = 2,
};

takt_strategy takt_strategy_make(takt_picking picking, takt_random *dice) {
    static const takt_picker *const PICKERS[] = {[TAKT_PICK_RANDOM] = &takt_random_picker,
                                                 [TAKT_PICK_OLDEST] = &takt_fifo_picker,
                                                 [TAKT_PICK_PCT] = &takt_pct_picker,
                                                 [TAKT_PICK_POS] = &takt_pos_picker,
                                                 [TAKT_PICK_DELAY] = &takt_delay_picker};
    static const takt_picking MIX[] = {TAKT_PICK_RANDOM, TAKT_PICK_PCT,  TAKT_PICK_PCT,
                                       TAKT_PICK_POS,    TAKT_PICK_POS,  TAKT_PICK_DELAY,
                                       TAKT_PICK_DELAY,  TAKT_PICK_DELAY};
    /* All is drawn for every strategy, so that naming the one that a seed picks changes nothing. */
    takt_picking by_seed = MIX[takt_random_below(dice, TAKT_COUNT(MIX))];
    takt_strategy strategy = {.picker = PICKERS[picking == TAKT_PICK_MIXED ? by_seed : picking]};
    strategy.pause_odds = UINT64_C(1) << takt_random_below(dice, 3);
    strategy.pct.change_odds = UINT64_C(8) << takt_random_below(dice, 6);
    strategy.delay_odds = UINT64_C(8) << takt_random_below(dice, 4);
    strategy.pct.chains_by_party = takt_random_below(dice, 2);
    if (strategy.picker->has_pause_odds)
        strategy.pause_odds = strategy.picker->pause_odds;
    return strategy;
}

void takt_strategy_free(takt_strategy *strategy) {
    takt_rivals_free(&strategy->rivals);
}

/* Looks at one step each time, which is soon enough and costs the same however many there are. */
static takt_choice *rescue_starved(takt_scheduler *scheduler) {
    takt_strategy *strategy = &scheduler->strategy;
    uint64_t now = scheduler->steps_written;
    size_t count = takt_offers_count(scheduler);
    if (count > strategy->most_offers)
        strategy->most_offers = count;
    uint64_t patience = PATIENCE_STEPS + PATIENCE_PER_OFFER * strategy->most_offers;
    if (now - strategy->fair_until <= patience)
        return NULL;
    takt_choice *choice = takt_offers_at(scheduler, takt_hash_pair(now, count) % count);
    if (now - choice->enabler <= patience)
        return NULL;
    strategy->fair_until = now + SPELL_STEPS + SPELL_PER_OFFER * count;
    strategy->most_offers = 0;
    return choice;
}

takt_choice *takt_strategy_pick(takt_scheduler *scheduler) {
    const takt_strategy *strategy = &scheduler->strategy;
    if (scheduler->steps_written < strategy->fair_until)
        return takt_random_picker.pick(scheduler);
    takt_choice *choice = strategy->picker->may_starve ? rescue_starved(scheduler) : NULL;
    if (choice || (choice = strategy->picker->pick(scheduler)))
        return choice;
    takt_scheduler_fail(scheduler);
    return takt_offers_oldest(scheduler);
}
