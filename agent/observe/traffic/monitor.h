/* The part that follows a run's traffic, if somebody may ask about it: a client of `listen=`, or
 * the objectives.
 *
 * Threads: any. */
#ifndef TAKT_AGENT_OBSERVE_TRAFFIC_MONITOR_H
#define TAKT_AGENT_OBSERVE_TRAFFIC_MONITOR_H

#include "agent/observe/traffic/traffic.h"

/* A parallel recording's steps arrive out of order, and wait for this call. It says that every step
 * has come that ended before `time_ns`. */
void takt_monitor_settle(uint64_t time_ns);

/* The traffic stands still from the one call to the other. `*second` is the one that is not over.
 */
const takt_traffic *takt_monitor_lock(uint64_t *second);
void takt_monitor_unlock(void);

#endif
