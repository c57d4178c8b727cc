/* How a seed picks among the steps on offer. Only the files of replay/ include this.
 *
 * random  Each is as likely as any other. Good at races between near neighbours.
 * pct     Steps form causal chains, each with a random priority, and the highest goes. At a few
 *         points the running chain drops below all others. Good at letting one party get far ahead.
 * pos     Each step has its own random priority, drawn again whenever one that it races with has
 *         gone. That spreads the runs over partial orders and not over interleavings.
 * delay   Steps go roughly as they came, but a few are put off, by any number of others from two to
 *         hundreds. Good at landing one step in a narrow window far away.
 *
 * Priorities can starve a step for ever, which a real JVM does not. Once one has waited for long,
 * the rest of the run is picked at random. */
#ifndef TAKT_REPLAY_STRATEGY_H
#define TAKT_REPLAY_STRATEGY_H

#include "base/random.h"
#include "replay/choices.h"
#include "replay/scheduler.h"

typedef struct takt_strategy {
    takt_picking picking; /* never TAKT_PICK_MIXED */
    uint64_t pause_odds;  /* a turn that could pause does so once in this many times; 0 for never */
    uint64_t change_odds;
    uint64_t delay_odds;
    bool chains_by_party; /* for pct: all of a party's steps make one chain */
    uint64_t lowest;      /* the priority of the chain that dropped last */
    uint64_t heirloom;    /* the priority of the last step's chain, until a new step takes it */
} takt_strategy;

/* `dice` picks what `picking` leaves open. */
takt_strategy takt_strategy_make(takt_picking picking, takt_random *dice);

/* Something must be on offer. */
takt_choice *takt_strategy_pick(takt_scheduler *scheduler);

#endif
