/* A stripe of shared state: a lock, and the times of the last steps that touched it.
 *
 * Threads: hold the stripe for _conflict and _touch. The monitor calls need only the monitor. */
#ifndef TAKT_AGENT_CONTROL_RECORD_STRIPE_H
#define TAKT_AGENT_CONTROL_RECORD_STRIPE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct takt_stripe takt_stripe;
typedef struct takt_stripes takt_stripes;

/* Never freed, since threads outlive a run. NULL when memory runs out. */
takt_stripes *takt_stripes_new(void);
/* For a new run, whose times start again. */
void takt_stripes_forget(takt_stripes *stripes);
takt_stripe *takt_stripe_at(takt_stripes *stripes, uint32_t number);

/* False if its holder has not let go for seconds. It may be waiting for the caller, in a way
 * that takt did not foresee. */
bool takt_stripe_acquire(takt_stripe *stripe);
void takt_stripe_release(takt_stripe *stripe);

/* The time of the latest step of another `log` that an access must follow, or 0. */
uint64_t takt_stripe_conflict(const takt_stripe *stripe, const void *log, bool is_write);
void takt_stripe_touch(takt_stripe *stripe, const void *log, uint64_t time_ns, bool is_write);

/* Makes `successor` stand for `stripe` as well, but for its monitors. Takes both, and
 * fails if it cannot. */
bool takt_stripe_merge(takt_stripe *stripe, takt_stripe *successor);
/* NULL unless it has been merged. Final only while the stripe is held. */
takt_stripe *takt_stripe_successor(const takt_stripe *stripe);

uint64_t takt_stripe_monitor_time(const takt_stripe *stripe);
void takt_stripe_touch_monitor(takt_stripe *stripe, uint64_t time_ns);

#endif
