/* What test frameworks report of single tests, as notes of the run.
 *
 * Threads: any. */
#ifndef TAKT_AGENT_HOST_SUITES_TESTS_H
#define TAKT_AGENT_HOST_SUITES_TESTS_H

#include "agent/core/part.h"

void takt_tests_load(takt_setup *setup);

/* Both are about the newest run. */
void takt_tests_begin(void);
bool takt_tests_have_failed(void);

#endif
