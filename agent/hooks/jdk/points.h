/* The natives of TaktPoints.java: accesses to shared state, and inputs. Threads: any. */
#ifndef TAKT_AGENT_HOOKS_JDK_POINTS_H
#define TAKT_AGENT_HOOKS_JDK_POINTS_H

#include "agent/core/part.h"

enum {
    TAKT_STRIPES = 4096,
    /* Unsafe, VarHandle and field updaters do not say which field they reach, so they share this
     * one, with every field that the program has prepared to reach in that way. */
    TAKT_LOW_LEVEL_STRIPE = 4,
};

void takt_points_load(takt_setup *setup);

/* What the calling thread is inside, as TaktPoints keeps it. */
bool takt_is_in_section(const takt_thread *thread);
bool takt_is_in_machinery(const takt_thread *thread);

#endif
