/* What each step may have shared with others besides its messages, from which an exhaustive search
 * learns which steps commute. Only a JVM that was loaded for such a search has these hooks. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_FOOTPRINTS_H
#define TAKT_AGENT_CONTROL_SERIAL_FOOTPRINTS_H

#include "agent/core/part.h"

void takt_footprints_load(takt_setup *setup);

/* The flags of a takt_step_remark for what has run since the last call. */
uint32_t takt_footprints_take(void);

#endif
