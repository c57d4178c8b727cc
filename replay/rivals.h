/* The steps that act on one mailbox or party. A step leaves when it is withdrawn or renewed.
 *
 * Memory: a table is a pointer, which is NULL while it is empty and must stay where it is. A group
 * lasts as long as it has members. */
#ifndef TAKT_REPLAY_RIVALS_H
#define TAKT_REPLAY_RIVALS_H

#include "ipc/step.h"
#include "replay/choices.h"
#include "replay/id_table.h"

typedef struct takt_rivals {
    takt_id object;
    takt_buffer members;
    size_t dormant; /* so many at the front have no priority of their own */
    struct takt_rivals **table;
    UT_hash_handle hh;
} takt_rivals;

/* False when memory runs out. */
bool takt_rivals_join(takt_rivals **table, takt_id object, takt_choice *choice);
/* Does nothing to a step that is in no group. */
void takt_rivals_leave(takt_choice *choice);
/* Takes it from among the dormant, if it is there. */
void takt_rivals_wake(takt_choice *choice);

size_t takt_rivals_count(const takt_rivals *rivals);
takt_choice *takt_rivals_at(const takt_rivals *rivals, size_t index);
void takt_rivals_free(takt_rivals **table);

#endif
