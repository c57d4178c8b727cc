/* What the JDK's intrinsics cost. Their bytecodes cannot be counted, since the JIT swaps them for
 * machine code when it likes, so each is charged by the length of its operands instead. */
#ifndef TAKT_AGENT_OBSERVE_COUNTING_COST_MODEL_H
#define TAKT_AGENT_OBSERVE_COUNTING_COST_MODEL_H

#include "agent/core/part.h"

/* In Agent_OnLoad, if the JDK is counted. */
takt_error takt_cost_model_load(takt_setup *setup);

#endif
