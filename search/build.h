/* Searches whose command may be a build tool's. The tool then runs once, and each suite is searched
 * by a command of its own, if that can replay what the suite did under the tool. If not, the tool
 * runs once for each schedule. Any other command is searched as it is.
 *
 * Threads and memory: as for takt_explore and takt_shrink. */
#ifndef TAKT_SEARCH_BUILD_H
#define TAKT_SEARCH_BUILD_H

#include "search/explore.h"
#include "search/shrink.h"

/* Hears which suite is next, and if it is to be run by the tool after all, why; otherwise NULL. */
typedef void takt_suite_herald(const char *suite, const char *why_by_tool);

/* Each suite that makes an actor system gets the plan's runs, until one has a finding. The result's
 * counts are of them all. */
takt_error takt_explore_build(const takt_explore_plan *plan, takt_suite_herald *announce,
                              takt_exploration *result);

takt_error takt_shrink_build(const takt_shrink_plan *plan, takt_suite_herald *announce,
                             takt_shrinking *result);

#endif
