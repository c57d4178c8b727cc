/* The part that counts: it sets the scope, takes the samples and hands the totals to the trace. */
#ifndef TAKT_AGENT_OBSERVE_COUNTING_COUNTING_H
#define TAKT_AGENT_OBSERVE_COUNTING_COUNTING_H

#include "agent/core/thread.h"

/* On a thread that is ending: writes what it counted, and stops its counting. */
void takt_counting_retire(takt_thread *thread);

#endif
