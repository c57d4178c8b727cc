/* Writes numbers, characters and strings as literals, with escapes for control characters.
 *
 * Threads: any that the JVM knows. */
#ifndef TAKT_AGENT_OBSERVE_STATE_PRIMITIVES_H
#define TAKT_AGENT_OBSERVE_STATE_PRIMITIVES_H

#include "agent/observe/state/render.h"

/* Anything that is no primitive comes out as null. */
void takt_primitive_render(takt_buffer *text, takt_value value);
void takt_integer_render(takt_buffer *text, int64_t number);

/* Both read at most TAKT_LONGEST_STRING units. `quote` may be 0, and `string` NULL. */
void takt_string_render(JNIEnv *jni, takt_buffer *text, jstring string, char quote);
void takt_units_render(takt_buffer *text, const jchar *units, jsize length, char quote);

#endif
