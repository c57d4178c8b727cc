/* What the scheduler must know of the collector, whose threads it does not run. */
#ifndef TAKT_AGENT_HOOKS_JDK_MEMORY_H
#define TAKT_AGENT_HOOKS_JDK_MEMORY_H

#include <stdint.h>

/* For how much longer, in real time, the last System.gc() may yet set off a finalizer or a cleaner
 * or fill a reference queue, and so wake a thread. Usually 0. */
uint64_t takt_memory_aftermath_ns(void);

#endif
