/* Finds the cycles among managed threads that wait for one another. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_DEADLOCK_H
#define TAKT_AGENT_CONTROL_SERIAL_DEADLOCK_H

#include "agent/control/serial/serial.h"

/* Appends a paragraph for each cycle. No thread is in two of them. */
void takt_deadlocks_append(takt_buffer *text, const takt_serial *serial);

#endif
