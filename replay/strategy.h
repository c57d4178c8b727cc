/* How a seed picks among the steps on offer. Each strategy is a file of strategies/, which fills in
 * a takt_picker. Only the files of replay/ include this.
 *
 * A strategy may starve a step for ever, which a real JVM does not. So once a step has waited for
 * long, it goes, and a spell of random picks follows. Then the strategy takes over again. */
#ifndef TAKT_REPLAY_STRATEGY_H
#define TAKT_REPLAY_STRATEGY_H

#include "base/random.h"
#include "replay/choices.h"
#include "replay/scheduler.h"

typedef struct takt_picker {
    /* Something is on offer. NULL only if memory has run out. */
    takt_choice *(*pick)(takt_scheduler *scheduler);
    bool may_starve;
    bool has_pause_odds; /* of its own; otherwise the seed picks them */
    uint64_t pause_odds;
} takt_picker;

extern const takt_picker takt_random_picker, takt_fifo_picker, takt_pct_picker, takt_pos_picker,
    takt_delay_picker;

typedef struct takt_strategy {
    const takt_picker *picker;
    uint64_t pause_odds; /* a turn that could pause does so once in this many times; 0 for never */
    uint64_t fair_until; /* the step at which the last spell of random picks ends */
    size_t most_offers;  /* since then */
    struct {
        uint64_t change_odds;
        bool chains_by_party; /* all of a party's steps make one chain */
        uint64_t drops;
        uint64_t heirloom; /* the priority of the last step's chain, until a new step takes it */
    } pct;
    struct takt_rivals *rivals; /* for pos */
    uint64_t delay_odds;
} takt_strategy;

/* `dice` picks what `picking` leaves open. */
takt_strategy takt_strategy_make(takt_picking picking, takt_random *dice);
void takt_strategy_free(takt_strategy *strategy);

/* Something must be on offer. */
takt_choice *takt_strategy_pick(takt_scheduler *scheduler);

#endif
