/* Steps go roughly as they came, but a few are put off, by any number of others from two to
 * hundreds. Good at landing one step in a narrow window far away. */
#include "replay/priorities.h"
#include "replay/state.h"

enum {
    DOUBLINGS = 8
};

/* The sooner a step is due, the higher. Tasks and threads are few, and are what races with actors
 * through shared state, so they are put off more often. */
static uint64_t weigh(takt_scheduler *scheduler, takt_choice *choice) {
    takt_random *dice = &scheduler->random;
    const takt_party *party = takt_choice_party(choice);
    uint64_t odds = scheduler->strategy.delay_odds;
    if (party->kind != TAKT_STEP_MESSAGE && choice->kind != TAKT_CHOICE_MOVE)
        odds = party->has_run ? odds / 2 : 2;
    uint64_t delay = takt_random_below(dice, 3);
    if (takt_random_below(dice, odds) == 0) {
        uint64_t least = UINT64_C(2) << takt_random_below(dice, DOUBLINGS);
        delay = least + takt_random_below(dice, least);
    }
    return TAKT_HIGHEST_PRIORITY - scheduler->steps - delay;
}

static takt_choice *pick(takt_scheduler *scheduler) {
    return takt_priorities_pick(scheduler, weigh);
}

/* Every step comes due, so none starves. */
const takt_picker takt_delay_picker = {pick, .may_starve = false};
