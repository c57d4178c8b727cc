/* What an actor, or a class of actors or of messages, did in the last whole second.
 *
 * Threads: no lock. Memory: zeroed is ready. */
#ifndef TAKT_AGENT_OBSERVE_TRAFFIC_METER_H
#define TAKT_AGENT_OBSERVE_TRAFFIC_METER_H

#include <stdint.h>

typedef struct takt_load {
    uint64_t turns, busy_ns, bytecodes;
    uint64_t waits, waiting_ns, longest_wait_ns; /* of messages, in a mailbox */
} takt_load;

typedef struct takt_meter {
    uint64_t second;
    takt_load now, before;
} takt_meter;

static inline void takt_meter_add(takt_meter *meter, uint64_t second, const takt_load *load) {
    if (second > meter->second)
        *meter = (takt_meter){second,
                              .before = second == meter->second + 1 ? meter->now : (takt_load){0}};
    takt_load *sum = &meter->now;
    sum->turns += load->turns;
    sum->busy_ns += load->busy_ns;
    sum->bytecodes += load->bytecodes;
    sum->waits += load->waits;
    sum->waiting_ns += load->waiting_ns;
    if (load->longest_wait_ns > sum->longest_wait_ns)
        sum->longest_wait_ns = load->longest_wait_ns;
}

/* Of the second before `second`. */
static inline takt_load takt_meter_read(const takt_meter *meter, uint64_t second) {
    if (meter->second >= second)
        return meter->before;
    return meter->second + 1 == second ? meter->now : (takt_load){0};
}

#endif
