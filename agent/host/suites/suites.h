/* A JVM in which each test suite is a run of its own, begun on whichever thread runs the suite.
 * Between runs it is left alone. Suites that would run side by side take turns, since a JVM has one
 * run at a time. What an earlier suite left running is no part of a later one. On standby, a suite
 * is a run only if rerun.h has an order for it.
 *
 * Threads: any, but for takt_suites_host. */
#ifndef TAKT_AGENT_HOST_SUITES_SUITES_H
#define TAKT_AGENT_HOST_SUITES_SUITES_H

#include "agent/core/part.h"

/* In Agent_OnLoad, before the parts load. Each suite's run gets these options. */
takt_error takt_suites_host(const char *option_text);

/* Whether a thread that has just started is the build tool's own. */
bool takt_suites_disown(JNIEnv *jni, jthread thread);

/* The rest is for this folder. */

/* Whether what the calling thread does now belongs to a run. */
bool takt_suites_is_in_run(void);

/* Those that the JVM was started with. */
const takt_options *takt_suites_options(void);

/* Makes room for the next run, once `run` has finished. Returns whether it has left threads that
 * are stopped for good. */
bool takt_suites_clear(takt_run *run, JNIEnv *jni);

void takt_suite_rows_load(takt_setup *setup);

#endif
