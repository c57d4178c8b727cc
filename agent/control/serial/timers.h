/* An actor system's timers on virtual time. Its scheduler still builds each timer, but the timer
 * goes to a pool in place of the wheel, and the wheel's thread rests until the system ends. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_TIMERS_H
#define TAKT_AGENT_CONTROL_SERIAL_TIMERS_H

#include "agent/control/serial/serial.h"

void takt_timers_load(takt_setup *setup);

#endif
