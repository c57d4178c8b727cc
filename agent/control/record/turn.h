/* What a lane keeps of each turn that is under way on its thread. */
#ifndef TAKT_AGENT_CONTROL_RECORD_TURN_H
#define TAKT_AGENT_CONTROL_RECORD_TURN_H

#include "agent/core/owner.h"

/* Its owner provides the memory. */
typedef struct takt_lane_turn {
    takt_owner *owner;
    takt_step_kind kind;
    takt_name name;
    struct takt_lane_turn *outer;
} takt_lane_turn;

#endif
