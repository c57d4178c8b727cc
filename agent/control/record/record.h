/* The control of a parallel recording: threads run as they would without takt, and it writes down
 * their order. See control/order/order.h for the model. */
#ifndef TAKT_AGENT_CONTROL_RECORD_RECORD_H
#define TAKT_AGENT_CONTROL_RECORD_RECORD_H

#include "agent/core/control.h"

extern const takt_control_ops takt_recording_control;

#endif
