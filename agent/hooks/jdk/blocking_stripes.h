/* Gives each blocking object of java.util.concurrent a stripe of its own.
 *
 * A *whole*, such as a queue, a pool or a task, has its state under its stripe: a section that
 * calls another whole ends for the length of that call. A *part*, such as a lock or an atomic, is
 * under the stripe of the whole that keeps it, or else under its own. A pool shares its queue's.
 *
 * What shared_state.c has among the blocking classes, and this does not, shares one stripe.
 *
 * Threads: only while the parts load. */
#ifndef TAKT_AGENT_HOOKS_JDK_BLOCKING_STRIPES_H
#define TAKT_AGENT_HOOKS_JDK_BLOCKING_STRIPES_H

#include "agent/core/part.h"

void takt_blocking_stripes_load(takt_setup *setup);

#endif
