/* Names the races that may have made the replay of a parallel trace diverge.
 *
 * A recording does not order a race, so its replay may take the two accesses the other way round.
 * The second may then come only after the divergence, and so the replay goes on for a while.
 *
 * Threads: the serial run's lock is held, or no turn has begun. Memory: texts are borrowed, and
 * must last as long as the run. */
#ifndef TAKT_AGENT_OBSERVE_RACES_SUSPECTS_H
#define TAKT_AGENT_OBSERVE_RACES_SUSPECTS_H

#include "agent/control/serial/serial.h"

typedef struct takt_racing_access {
    takt_id owner;
    uint64_t turn;
    bool is_write;
    const char *line;
} takt_racing_access;

void takt_suspects_begin(takt_serial *serial);

/* `pair` stands for the two lines. */
void takt_suspects_add(uint32_t pair, takt_racing_access earlier, takt_racing_access later,
                       const char *field);

#endif
