/* What happens when a countdown runs out: the stack is walked, and the next interval drawn. */
#ifndef TAKT_AGENT_OBSERVE_COUNTING_SAMPLE_H
#define TAKT_AGENT_OBSERVE_COUNTING_SAMPLE_H

#include "agent/core/part.h"

/* In Agent_OnLoad, if the JVM profiles. */
void takt_sample_load(takt_setup *setup);

#endif
