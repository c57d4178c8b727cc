/* Work on its way to a pool or a timer, and work that begins on a pool's own thread. */
#ifndef TAKT_AGENT_HOOKS_JDK_POOLS_H
#define TAKT_AGENT_HOOKS_JDK_POOLS_H

#include "agent/core/part.h"

void takt_pools_load(takt_setup *setup);

#endif
