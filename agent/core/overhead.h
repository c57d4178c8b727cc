/* What the agent has spent on its own work, for `takt info`. Threads: any. */
#ifndef TAKT_AGENT_CORE_OVERHEAD_H
#define TAKT_AGENT_CORE_OVERHEAD_H

#include <stddef.h>

#include "ipc/trace.h"

/* Each is called as the work ends, with takt_real_time_ns of its start. */
void takt_overhead_rewrote(uint64_t start_ns, size_t old_size, size_t new_size);
void takt_overhead_sampled(uint64_t start_ns);

/* All since the last call. */
takt_overhead takt_overhead_take(uint64_t run_start_ns);

#endif
