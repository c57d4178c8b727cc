/* The natives of TaktPoints.java: accesses to shared state, and inputs. Threads: any. */
#ifndef TAKT_AGENT_HOOKS_JDK_POINTS_H
#define TAKT_AGENT_HOOKS_JDK_POINTS_H

#include "agent/core/part.h"

void takt_points_load(takt_setup *setup);

/* What the calling thread is inside, as TaktPoints keeps it. */
bool takt_is_in_section(const takt_thread *thread);
bool takt_is_in_machinery(const takt_thread *thread);

#endif
