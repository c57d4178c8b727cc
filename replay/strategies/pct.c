/* Steps form causal chains, each with a random priority, and the highest goes. At a few points the
 * running chain drops below all others. Good at letting one party get far ahead. */
#include "replay/priorities.h"
#include "replay/state.h"

static uint64_t weigh(takt_scheduler *scheduler, takt_choice *choice) {
    takt_strategy *strategy = &scheduler->strategy;
    if (strategy->pct.chains_by_party) {
        takt_party *party = takt_choice_party(choice);
        if (!party->priority)
            party->priority = takt_priority_draw(scheduler);
        return party->priority;
    }
    uint64_t inherited = strategy->pct.heirloom;
    strategy->pct.heirloom = 0;
    return inherited ? inherited : takt_priority_draw(scheduler);
}

static takt_choice *pick(takt_scheduler *scheduler) {
    takt_strategy *strategy = &scheduler->strategy;
    takt_choice *chosen = takt_priorities_pick(scheduler, weigh);
    if (!chosen)
        return NULL;
    /* A run's length is not known beforehand, so change points come at a rate. */
    bool drops = takt_random_below(&scheduler->random, strategy->pct.change_odds) == 0;
    strategy->pct.heirloom = drops ? TAKT_LEAST_DRAWN - ++strategy->pct.drops : chosen->priority;
    takt_choice_party(chosen)->priority = strategy->pct.heirloom;
    return chosen;
}

const takt_picker takt_pct_picker = {pick, .may_starve = true};
