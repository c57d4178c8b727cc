/* The controls. A seed and a seeded trace are two policies of one. */
#ifndef TAKT_AGENT_CONTROL_CONTROLS_H
#define TAKT_AGENT_CONTROL_CONTROLS_H

#include "agent/core/control.h"

/* A replay's options must have inherited its trace's. */
const takt_control_ops *takt_control_for(const takt_options *options);

#endif
