/* What a JVM is to the build that started it. A command such as `mvn test` starts several, and all
 * of them load the agent. Threads: only in Agent_OnLoad, but for takt_harness_owns. */
#ifndef TAKT_AGENT_HOST_SUITES_HARNESS_H
#define TAKT_AGENT_HOST_SUITES_HARNESS_H

#include "agent/core/run.h"

typedef enum takt_harness_role {
    TAKT_HARNESS_NONE,    /* the user's own program: one run, as long as the JVM */
    TAKT_HARNESS_PASSIVE, /* a tool or compiler, which takt leaves alone */
    TAKT_HARNESS_HOST,    /* it runs test suites, each of which is a run */
} takt_harness_role;

typedef struct takt_harness {
    takt_harness_role role;
    /* Why the command may have recorded nothing, if this is the last JVM that it started. */
    const char *excuse;
} takt_harness;

/* `run` has the options that the JVM was started with. */
takt_error takt_harness_of_this_jvm(const takt_run *run, takt_harness *harness);

/* Whether the class of this internal name is a build tool's or a compiler's. */
bool takt_harness_owns(const char *class_name);

#endif
