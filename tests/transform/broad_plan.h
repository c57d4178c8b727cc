/* A plan that gives the rewriter as much to do as it can be given, on any class at all.
 *
 * Its code calls java.lang.Idle, which does nothing, so a rewritten program runs as before. */
#ifndef TAKT_TESTS_TRANSFORM_BROAD_PLAN_H
#define TAKT_TESTS_TRANSFORM_BROAD_PLAN_H

#include "transform/rewrite.h"

/* Every kind of row that inserts code, on every class. Aborts if it cannot be made. */
takt_hook_set *broad_hooks_new(void);

/* Makes about one method in eight opaque. `hooks` may be NULL. */
takt_plan broad_plan(takt_counting counting, const takt_hook_set *hooks);

#endif
