/* The step that has waited longest goes, and no turn pauses. */
#include "replay/state.h"

static takt_choice *pick(takt_scheduler *scheduler) {
    return takt_offers_oldest(scheduler);
}

const takt_picker takt_fifo_picker = {pick, .has_pause_odds = true, .pause_odds = 0};
