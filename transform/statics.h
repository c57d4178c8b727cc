/* Says whether a class could carry anything from one run of a program into the next.
 *
 * Threads: no shared state. */
#ifndef TAKT_TRANSFORM_STATICS_H
#define TAKT_TRANSFORM_STATICS_H

#include <stdbool.h>

#include "base/buffer.h"

/* Whether its static fields are constants, and its initialiser does nothing but make them: numbers,
 * strings, and instances of its own that hold only those, as an enum's or a Scala object's may.
 * False in doubt, and for malformed bytes. */
bool takt_class_is_stateless(takt_bytes class_file);

#endif
