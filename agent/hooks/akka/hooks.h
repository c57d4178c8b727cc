/* Where takt joins Akka and Pekko, and the check that every such place was found. */
#ifndef TAKT_AGENT_HOOKS_AKKA_HOOKS_H
#define TAKT_AGENT_HOOKS_AKKA_HOOKS_H

#include "agent/core/part.h"

void takt_actor_hooks_load(takt_setup *setup);

/* Whether the class is of a copy of Akka or Pekko that lacks something which a required row names.
 * The rows depend on each other, so it then gets none. */
bool takt_actor_hooks_are_unfit(const takt_rewritten_class *rewritten,
                                const takt_class_source *classes);

/* That, or a missing hook, ends a serial run, whose trace would be wrong. A profile goes on, and
 * says so. */
void takt_actor_hooks_check(const takt_rewritten_class *rewritten);

/* Fails for the replay of such a recording. */
takt_error takt_actor_hooks_check_trace(takt_run *run, takt_thread *main_thread);

#endif
