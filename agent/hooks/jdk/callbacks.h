/* Callbacks: no stripe is held while the program's code runs, since that may wait for anything.
 *
 * Every virtual call in java.util.concurrent looks at its receiver. Unless the method is known to
 * be the JDK's own, the section ends before the call, and a new one begins after it. A collection
 * may hold a monitor meanwhile; whoever wants that monitor then waits for it as if parked.
 *
 * Threads: any. */
#ifndef TAKT_AGENT_HOOKS_JDK_CALLBACKS_H
#define TAKT_AGENT_HOOKS_JDK_CALLBACKS_H

#include "agent/core/part.h"

void takt_callbacks_load(takt_setup *setup);

#endif
