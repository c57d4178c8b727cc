/* Deadlines in virtual time, earliest first; equal ones in the order that they were set. */
#ifndef TAKT_REPLAY_AGENDA_H
#define TAKT_REPLAY_AGENDA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "replay/choices.h"

/* Embedded in a timer or a thread. */
typedef struct takt_alarm {
    takt_choice *choice; /* what it puts on offer */
    uint64_t deadline_ns;
    uint64_t span_ns;    /* from when it was set */
    uint64_t late_at_ns; /* how late the run had been until then, in all */
    uint64_t order;
    size_t position; /* from 1; 0 while it is not set */
} takt_alarm;

/* Zeroed, it is empty. */
typedef struct takt_agenda {
    takt_buffer heap;
    uint64_t added;
} takt_agenda;

/* False when memory runs out. */
bool takt_agenda_add(takt_agenda *agenda, takt_alarm *alarm);
/* Does nothing to an alarm that is not set. */
void takt_agenda_remove(takt_agenda *agenda, takt_alarm *alarm);
takt_alarm *takt_agenda_first(const takt_agenda *agenda);
/* In no order. */
size_t takt_agenda_count(const takt_agenda *agenda);
takt_alarm *takt_agenda_at(const takt_agenda *agenda, size_t index);
void takt_agenda_free(takt_agenda *agenda);

#endif
