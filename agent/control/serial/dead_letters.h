/* Dead letters in the replay of a parallel recording. Each is a step of its own. Most are held, and
 * run as jobs. One that bounced, inside its own send, runs on its sender's thread as it did then:
 * the calling-thread dispatcher and re-entrant locks can tell the difference. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_DEAD_LETTERS_H
#define TAKT_AGENT_CONTROL_SERIAL_DEAD_LETTERS_H

#include "agent/control/serial/serial.h"

void takt_dead_letters_load(takt_setup *setup);

/* If `serial->order` is to send a message to dead letters, makes that a job and says so. */
bool takt_dead_letters_submit(takt_serial *serial);

#endif
