/* Inner points: the switch points inside a collection, a format or a logger that the program calls.
 *
 * The JDK uses the same classes for itself: while it loads a class, under locks of its own, and to
 * fill caches that a warm JVM has already. So a point counts only in a method of the thread's
 * *callee*. That is the object that the program's own code is calling, or one that the callee calls
 * in turn, as a HashSet calls its HashMap. Any other code between the two breaks the chain.
 *
 * Threads: any. */
#ifndef TAKT_AGENT_HOOKS_JDK_INNER_POINTS_H
#define TAKT_AGENT_HOOKS_JDK_INNER_POINTS_H

#include "agent/core/part.h"

void takt_inner_points_load(takt_setup *setup);

/* The groups that give a class of the JDK's or of Scala's its inner points, or 0. */
uint32_t takt_inner_groups_of(const char *class_name);

/* The takt_point_kind that a run needs for a call of that class to be split, or 0. */
uint32_t takt_inner_kind_of(const char *class_name);

#endif
