/* ClassValues in a parallel recording and its replay. One of the program's is shared state, and
 * computes its values in a callback. The rest are caches of the JDK and Scala, and so machinery.
 *
 * Threads: only while the parts load. */
#ifndef TAKT_AGENT_HOOKS_JDK_CLASS_VALUES_H
#define TAKT_AGENT_HOOKS_JDK_CLASS_VALUES_H

#include "agent/core/part.h"

void takt_class_values_load(takt_setup *setup);

#endif
