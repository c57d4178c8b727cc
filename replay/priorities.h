/* What the strategies that pick by priority share. A pick takes time in the logarithm of the number
 * of steps on offer, and as much again for each that is new. */
#ifndef TAKT_REPLAY_PRIORITIES_H
#define TAKT_REPLAY_PRIORITIES_H

#include "replay/choices.h"
#include "replay/scheduler.h"

#define TAKT_LEAST_DRAWN (UINT64_C(1) << 62)

uint64_t takt_priority_draw(takt_scheduler *scheduler);
/* The priority that this share of all draws is below, in 2^64ths. */
uint64_t takt_priority_at(uint64_t share);

/* Has `weigh` give each new step its priority, and returns the highest; of equals, any. NULL when
 * memory runs out. */
takt_choice *takt_priorities_pick(takt_scheduler *scheduler,
                                  uint64_t (*weigh)(takt_scheduler *, takt_choice *));

#endif
