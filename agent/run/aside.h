/* The methods in which a thread is aside or initialising (see thread.h), and the bridge class Takt,
 * through which they say so. */
#ifndef TAKT_AGENT_RUN_ASIDE_H
#define TAKT_AGENT_RUN_ASIDE_H

#include "agent/part.h"

void takt_aside_load(takt_setup *setup);

#endif
