/* Hooks the monitors and the shared objects at which parties meet. Threads: while parts load. */
#ifndef TAKT_AGENT_OBSERVE_RACES_MEETINGS_H
#define TAKT_AGENT_OBSERVE_RACES_MEETINGS_H

#include "agent/core/part.h"

void takt_meetings_load(takt_setup *setup);

#endif
