/* A replay that leaves its trace and goes on by itself.
 *
 * After a seeded trace the scheduler needs no help. The replay of a parallel one has never really
 * waited, and has had its clocks from the trace. From here on its threads block until they are
 * woken, and its clocks go on from their last readings in virtual time. What it writes is still a
 * parallel trace. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_OFF_TRACE_H
#define TAKT_AGENT_CONTROL_SERIAL_OFF_TRACE_H

#include "agent/control/order/order.h"
#include "agent/control/serial/serial.h"

/* Without this, a replay keeps to its trace. */
static inline bool takt_may_leave_trace(const takt_options *options) {
    return options->listen || options->races;
}

void takt_serial_leave_trace(takt_serial *serial, bool (*has_mail)(void *job));

/* The rest is for the replay of a parallel trace. */

/* Ends the step. Returns whether the JVM's own wait must follow, to throw for an interrupt. */
bool takt_off_trace_block(takt_managed_thread *managed, const takt_wait *wait);
/* The same for a virtual thread, which keeps the baton until it has left its carrier. */
void takt_off_trace_begin_park(takt_managed_thread *rider, const takt_wait *wait);

/* What the program is to be told of a clock that the trace does not give. */
int64_t takt_off_trace_clock(takt_serial *serial, takt_clock_kind clock, int64_t real);
/* The program has been told this. */
void takt_off_trace_note_clock(takt_serial *serial, takt_clock_kind clock, int64_t told);

#endif
