/* What a program reads of its own JVM: memory, load, running time, threads. Threads: any. */
#ifndef TAKT_AGENT_HOOKS_JDK_MEASUREMENTS_H
#define TAKT_AGENT_HOOKS_JDK_MEASUREMENTS_H

#include "agent/core/thread.h"

/* The thread has read something that will not be the same again. */
void takt_measurement_name(takt_thread *thread);

#endif
