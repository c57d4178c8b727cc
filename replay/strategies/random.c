/* Each step is as likely as any other. Good at races between near neighbours. */
#include "replay/state.h"

static takt_choice *pick(takt_scheduler *scheduler) {
    return takt_offers_at(scheduler,
                          takt_random_below(&scheduler->random, takt_offers_count(scheduler)));
}

/* A pause costs a thread switch. */
const takt_picker takt_random_picker = {pick, .has_pause_odds = true, .pause_odds = 4};
