/* Every part of the agent, in order. */
#ifndef TAKT_AGENT_PARTS_H
#define TAKT_AGENT_PARTS_H

#include "agent/core/part.h"

extern const takt_part *const takt_parts[];
extern const size_t takt_part_count;

#endif
