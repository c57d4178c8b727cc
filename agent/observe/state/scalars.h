/* The values that are written in a way of their own: boxes, big numbers, times, actors' references.
 *
 * Threads: any that the JVM knows. */
#ifndef TAKT_AGENT_OBSERVE_STATE_SCALARS_H
#define TAKT_AGENT_OBSERVE_STATE_SCALARS_H

#include "agent/observe/state/render.h"

typedef struct takt_scalar {
    const char *class_glob;
    void (*render)(takt_renderer *out, jobject object, const char *argument);
    const char *argument;
    bool is_leaf; /* it renders no other object, and leaves no local reference */
} takt_scalar;

/* NULL for a class that is none. */
const takt_scalar *takt_scalar_for(const takt_shape *shape);

static inline void takt_scalar_render(takt_renderer *out, jobject object, const takt_shape *shape) {
    shape->scalar->render(out, object, shape->scalar->argument);
}

#endif
