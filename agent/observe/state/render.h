/* Writes a value on one line, much as its author would have. It reads fields and calls nothing.
 *
 * Threads: any that the JVM knows. A renderer belongs to one. */
#ifndef TAKT_AGENT_OBSERVE_STATE_RENDER_H
#define TAKT_AGENT_OBSERVE_STATE_RENDER_H

#include "agent/observe/state/shape.h"

/* What is cut at one of these ends in `...`. */
enum {
    TAKT_DEEPEST_VALUE = 12,
    TAKT_MOST_ELEMENTS = 100,
    TAKT_LONGEST_STRING = 1000,
    TAKT_LONGEST_VALUE = 8 * 1024, /* bytes, roughly */
};

typedef struct takt_renderer {
    JNIEnv *jni;
    takt_buffer *text;
    size_t limit;
    int depth;
    jobject enclosing[TAKT_DEEPEST_VALUE];
} takt_renderer;

void takt_render(JNIEnv *jni, takt_buffer *text, takt_value value);

/* A newline and `name = value`. */
void takt_render_line(JNIEnv *jni, takt_buffer *text, const takt_field *field, takt_value value);

/* Whether a field says something of its object, to the author of the program. */
bool takt_field_is_shown(const takt_shape *shape, const takt_field *field);

/* Such a line for each field. False for a value that is not shown by its fields. */
bool takt_render_fields(JNIEnv *jni, takt_buffer *text, jobject object);

/* A message on one line, and then a line for each of its fields. */
void takt_render_message(JNIEnv *jni, takt_buffer *text, jobject message);

/* For scalars.c: a value inside another. */
void takt_render_inner(takt_renderer *out, takt_value value);

#endif
