/* The clocks of a seeded run, and deadlines on them. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_VIRTUAL_TIME_H
#define TAKT_AGENT_CONTROL_SERIAL_VIRTUAL_TIME_H

#include "agent/control/serial/serial.h"

/* Where the wall clock begins: 2025-01-01T00:00:00Z. */
#define TAKT_VIRTUAL_START_NS (UINT64_C(1735689600) * TAKT_NS_PER_SECOND)

/* Both are false for a thread that keeps the real clocks. A reading may let others run. */
bool takt_virtual_nano_time(takt_thread *thread, uint64_t *ns);
bool takt_virtual_wall_clock(takt_thread *thread, uint64_t *epoch_ns);

/* The wall clock, which this does not move. */
uint64_t takt_clock_epoch_ns(const takt_serial *serial);

/* A deadline that is centuries away is TAKT_NEVER. */
uint64_t takt_clock_after(const takt_serial *serial, uint64_t amount, uint64_t ns_per_unit);
uint64_t takt_clock_deadline(const takt_serial *serial, const takt_wait *wait);

#endif
