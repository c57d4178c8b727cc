/* Tells a hang from a program that is merely idle, and says who waits for what. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_HANG_H
#define TAKT_AGENT_CONTROL_SERIAL_HANG_H

#include "agent/control/serial/serial.h"

/* When nothing can run: appends a paragraph for each managed thread that waits in vain and for
 * each deadlock, and returns whether there was any. */
bool takt_hang_append(takt_buffer *text, const takt_serial *serial);

/* The lines of `stack` from the program's own innermost frame on; all of them if it has none. */
const char *takt_hang_own_frames(const char *stack);

/* Appends the program's own innermost frames on the calling thread, each on a new line. */
void takt_hang_append_caller(takt_buffer *text);

/* `actor /user/a`, `thread "main"` or `a task on thread "…"`. */
void takt_managed_append_name(takt_buffer *text, const takt_managed_thread *managed);

/* The same for the managed threads that have a turn under way, stalled or not, and are not
 * waiting. */
void takt_hang_append_spinners(takt_buffer *text, const takt_serial *serial);

#endif
