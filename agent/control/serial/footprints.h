/* Under strategy=exhaustive: what each step may have shared with others.
 *
 * A step is *tracked* if its touches are all that it did. For that it must stay *at home*: in the
 * program's own code, which shows each access, with nothing of anyone else's below it on the stack.
 * A few calls are excused, since they use nothing but their receiver. Whatever is not known to be
 * harmless leaves a step untracked, and so in conflict with every other.
 *
 * Threads: the serial run's lock is held, or no run is under way. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_FOOTPRINTS_H
#define TAKT_AGENT_CONTROL_SERIAL_FOOTPRINTS_H

#include "agent/control/serial/serial.h"

void takt_footprints_load(takt_setup *setup);

/* The calling thread is about to pause at a switch point. */
void takt_footprints_pause(const takt_thread *thread);

/* As a step ends: the flags of its remark. */
uint32_t takt_footprints_take(takt_serial *serial, const takt_step *step);

void takt_footprints_clear(void);

#endif
