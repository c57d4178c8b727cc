/* The shapes of the classes whose values have been shown, as ipc/masker.h spells them. With these a
 * reader can apply a mask that the run did not have.
 *
 * Threads: any. Memory: texts are never freed. */
#ifndef TAKT_AGENT_OBSERVE_STATE_SHOWN_SHAPES_H
#define TAKT_AGENT_OBSERVE_STATE_SHOWN_SHAPES_H

#include "agent/observe/state/shape.h"

/* Call it before showing a value's fields. */
void takt_shape_show(const takt_shape *shape, takt_shape_use use);

/* Numbers count from 1. NULL after the last. */
const char *takt_shown_shape(uint32_t number);

/* Gives a new run's trace those of the JVM's earlier runs. */
void takt_shown_shapes_store(takt_run *run);

#endif
