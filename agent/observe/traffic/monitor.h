/* The part that follows a run's traffic, if somebody may ask about it: a client of `listen=`, or
 * the objectives.
 *
 * Threads: any. */
#ifndef TAKT_AGENT_OBSERVE_TRAFFIC_MONITOR_H
#define TAKT_AGENT_OBSERVE_TRAFFIC_MONITOR_H

#include "agent/observe/traffic/traffic.h"

/* The traffic stands still from the one call to the other. `*second` is the one that is not over.
 */
const takt_traffic *takt_monitor_lock(uint64_t *second);
void takt_monitor_unlock(void);

#endif
