/* Fork-join pools in a parallel recording and its replay.
 *
 * A pool's queues and threads are machinery, and a replay has none of them. A task that is forked
 * or submitted is a party. If an idle worker takes it, it has a turn of its own. If a thread runs
 * it while it waits in the pool, it is part of that thread's turn, and which task that was is an
 * input. So is the outcome of each call into the pool. The state of tasks is shared state.
 *
 * Threads: only while the parts load. */
#ifndef TAKT_AGENT_HOOKS_JDK_FORKS_H
#define TAKT_AGENT_HOOKS_JDK_FORKS_H

#include "agent/core/part.h"

void takt_forks_load(takt_setup *setup);

#endif
