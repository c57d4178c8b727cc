/* `until=idle` and `until=Nturns` in a parallel recording, checked about once a second. Threads:
 * any. */
#ifndef TAKT_AGENT_CONTROL_RECORD_LIMIT_H
#define TAKT_AGENT_CONTROL_RECORD_LIMIT_H

#include "agent/core/run.h"

/* Counts what will wake the program by itself: a timer, or a wait with a deadline. */
void takt_limit_count_alarm(int change);

/* Ends the JVM if the run has reached its limit. Call it from one thread only. */
void takt_limit_check(takt_run *run);

#endif
