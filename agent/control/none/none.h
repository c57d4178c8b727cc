/* The control of a profile: threads run as they would without takt, and turns are only counted. */
#ifndef TAKT_AGENT_CONTROL_NONE_NONE_H
#define TAKT_AGENT_CONTROL_NONE_NONE_H

#include "agent/core/control.h"

extern const takt_control_ops takt_no_control;

#endif
