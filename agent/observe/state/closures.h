/* Where a lambda or an anonymous class was written, and what a lambda calls the values that it has
 * captured. Also which fields of a case class its constructor takes. The JVM keeps none of this, so
 * it is noted as the application's classes load.
 *
 * Threads: any. Memory: texts are never freed. */
#ifndef TAKT_AGENT_OBSERVE_STATE_CLOSURES_H
#define TAKT_AGENT_OBSERVE_STATE_CLOSURES_H

#include "agent/core/part.h"

typedef struct takt_closure_source {
    const char *method;     /* as compiled; "" if unknown */
    const char *parameters; /* terminated names, and an empty one after the last */
} takt_closure_source;

void takt_closures_note(const takt_rewritten_class *rewritten);

/* `name` is the takt_name of `type`. */
takt_closure_source takt_closure_source_of(jclass type, const char *name);

/* In the form of `parameters`, after `this`; "" if they are unknown. */
const char *takt_case_class_parameters(const char *name);

#endif
