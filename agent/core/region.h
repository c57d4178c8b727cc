/* The part behind takt.api.Profiler: regions, and the changing of the interval. */
#ifndef TAKT_AGENT_CORE_REGION_H
#define TAKT_AGENT_CORE_REGION_H

#include <stdatomic.h>
#include <stdbool.h>

/* True while the program marks regions and has none open. Any thread may read it. */
extern atomic_bool takt_outside_regions;

#endif
