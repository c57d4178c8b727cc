/* The flight recorder behind `window=`. It keeps the newest part of a recording in memory, and a
 * copy at `out` that is at most a second old and at most twice the window's size.
 *
 * Threads: any. */
#ifndef TAKT_AGENT_OBSERVE_FLIGHT_FLIGHT_H
#define TAKT_AGENT_OBSERVE_FLIGHT_FLIGHT_H

#include "base/error.h"

/* Writes the window, as it is now, to an open file. */
takt_error takt_flight_dump(int descriptor);

#endif
