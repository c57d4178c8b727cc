/* The JDK's caches in a parallel recording and its replay.
 *
 * Whoever comes first fills one, be it class loading, and the collector may empty it. So a replay
 * may do that work in another turn. Two things keep this from showing. The maps and references
 * that the JDK makes for itself have inner accesses, whose number may vary. And its look-ups of
 * classes, resources, locales and providers are machinery, so no turn is paused inside their locks.
 *
 * Threads: only while the parts load. */
#ifndef TAKT_AGENT_HOOKS_JDK_CACHES_H
#define TAKT_AGENT_HOOKS_JDK_CACHES_H

#include "agent/core/part.h"

void takt_jdk_caches_load(takt_setup *setup);

#endif
