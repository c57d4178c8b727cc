/* What the JVM would tell the program about its machine: the clocks and the number of processors.
 * A seeded run makes them up, a parallel recording stores them, and its replay tells them again. */
#ifndef TAKT_AGENT_HOOKS_JDK_CLOCK_H
#define TAKT_AGENT_HOOKS_JDK_CLOCK_H

#include "agent/core/part.h"

void takt_clock_load(takt_setup *setup);
void *takt_clock_bind(const takt_native_binding *binding);

/* What the program is told. A control may change it as a run begins. */
extern jint takt_processors;

#endif
