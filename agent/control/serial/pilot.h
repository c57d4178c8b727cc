/* Whoever may hold a serial run still between its turns. Without one, these calls do nothing.
 *
 * Threads: set it before a run begins. It is called with the run's lock, which it may wait on. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_PILOT_H
#define TAKT_AGENT_CONTROL_SERIAL_PILOT_H

#include "agent/control/serial/serial.h"

typedef struct takt_pilot {
    /* Before turn 1. */
    void (*begin)(takt_serial *serial);
    /* The scheduler has decided to HOLD, which it does only if a pilot has asked. */
    void (*hold)(takt_serial *serial);
    /* A turn has begun, perhaps with no decision, and has run nothing yet. */
    void (*turn_began)(takt_serial *serial);
    /* The run is about to end, or is idle. */
    void (*at_end)(takt_serial *serial, takt_outcome outcome, takt_end_reason reason,
                   const char *sentence);
    void (*at_rest)(takt_serial *serial);
} takt_pilot;

extern const takt_pilot *takt_the_pilot;

#define TAKT_TELL_PILOT(event, ...) (takt_the_pilot ? takt_the_pilot->event(__VA_ARGS__) : (void)0)

#endif
