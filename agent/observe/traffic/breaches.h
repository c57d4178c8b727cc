/* Holds a run to its objectives. A breach is a failure of the kind TAKT_NOTE_OF_BREACH, at most one
 * a second for each objective, and may shorten the sampling interval.
 *
 * Threads: no lock; the watcher is called by whoever adds steps to `traffic`. */
#ifndef TAKT_AGENT_OBSERVE_TRAFFIC_BREACHES_H
#define TAKT_AGENT_OBSERVE_TRAFFIC_BREACHES_H

#include "agent/core/run.h"
#include "agent/observe/traffic/traffic.h"

/* Reads the run's objectives, and makes itself the watcher of `traffic` if there are any. */
takt_error takt_breaches_begin(takt_run *run, takt_traffic *traffic);
/* `note` says that an ask timed out, which no step tells. */
void takt_breaches_hear_timeout(const takt_note *note, uint64_t time_ns);
void takt_breaches_end(void);

#endif
