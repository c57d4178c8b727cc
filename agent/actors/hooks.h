/* Where takt joins Akka and Pekko, and the check that every such place was found. */
#ifndef TAKT_AGENT_ACTORS_HOOKS_H
#define TAKT_AGENT_ACTORS_HOOKS_H

#include "agent/part.h"

void takt_actor_hooks_load(takt_setup *setup);

/* A missing hook ends a serial run, whose trace would be wrong. A profile goes on, and says so. */
void takt_actor_hooks_check(const takt_rewritten_class *rewritten);

#endif
