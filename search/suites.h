/* The suites of a build, each with a command that runs it without the build tool.
 *
 * The tool is started once, and runs its suites from a seed. Each leaves a recipe (ipc/recipe.h)
 * and a trace, by which its own command can be put to the test.
 *
 * Threads: for a program with one. Memory: the suites own all that they point to, files too. */
#ifndef TAKT_SEARCH_SUITES_H
#define TAKT_SEARCH_SUITES_H

#include "launch/launch.h"

typedef struct takt_suite {
    const char *name;
    char *const *command; /* NULL if the tool's ways could not be written down */
    takt_verdict verdict; /* of its run under the tool; zeroed if there is none */
    bool has_actors;
} takt_suite;

typedef struct takt_suites {
    takt_suite *items; /* those that failed first, and then by name */
    size_t count;
    int signal; /* that interrupted the tool, or 0 */

    takt_buffer folder;
    takt_launch_result launched;
} takt_suites;

/* The tool's output goes to standard error. A build that fails though no suite did is an error.
 * `options` have no mode and no `out`. Whether or not it succeeds, end with takt_suites_free. */
takt_error takt_suites_find(takt_suites *suites, const takt_options *options, uint64_t seed,
                            char *const *command);
void takt_suites_free(takt_suites *suites);

#endif
