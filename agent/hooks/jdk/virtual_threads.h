/* Where a virtual thread starts, parks, is woken and ends, for a control that has a schedule. The
 * JDK does all of these in Java, and reaches none of the natives that waiting.h swaps. */
#ifndef TAKT_AGENT_HOOKS_JDK_VIRTUAL_THREADS_H
#define TAKT_AGENT_HOOKS_JDK_VIRTUAL_THREADS_H

#include "agent/core/part.h"

void takt_virtual_thread_hooks_load(takt_setup *setup);

#endif
