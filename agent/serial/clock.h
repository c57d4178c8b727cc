/* What the JVM would tell a runner about its machine: the clocks and the number of processors. */
#ifndef TAKT_AGENT_SERIAL_CLOCK_H
#define TAKT_AGENT_SERIAL_CLOCK_H

#include "agent/serial/serial.h"

void takt_clock_load(takt_setup *setup);
void *takt_clock_bind(const takt_native_binding *binding);

/* As a run begins: stores the number of processors, or takes it from a parallel recording. */
void takt_clock_settle_processors(void);

/* Deadlines in virtual time. One that is centuries away is TAKT_NEVER. */
uint64_t takt_clock_after(const takt_serial *serial, uint64_t amount, uint64_t ns_per_unit);
uint64_t takt_clock_at_epoch_ms(int64_t epoch_ms);

#endif
