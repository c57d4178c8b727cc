/* Keys by which two runs recognise "the same" event, though they differ in order, in how they were
 * recorded, or a little in their program.
 *
 * Ids and ordinals shift as soon as a party creates or sends one thing more. So an actor goes by
 * its path, and a task, timer or thread by its creator and how many of its kind that had made. A
 * message is the n-th of its sender to its receiver, and an actor's turn its n-th with a system
 * message, or its n-th with another. The rest of a turn goes by the effect before it,
 * or by the switch point at which it paused.
 *
 * Tell it of each step in order: _next for the key, _effect for each effect, and then _end.
 * Threads: no lock. Memory: a zeroed value is empty and ready. It grows with the parties, and sets
 * `failed` when memory runs out. */
#ifndef TAKT_IPC_EVENT_KEYS_H
#define TAKT_IPC_EVENT_KEYS_H

#include "base/numbering.h"
#include "ipc/step.h"

typedef struct takt_event_keys {
    takt_numbering ids;
    takt_buffer labels; /* by id */
    takt_numbering named;
    takt_buffer progress; /* by label, or by what else is counted */
    bool failed;
} takt_event_keys;

void takt_event_keys_name_actor(takt_event_keys *keys, takt_id actor, const char *system,
                                const char *path);

/* The key of the owner's next step other than a move. `is_system` says what kind of message it
 * takes, should it begin an actor's turn. */
uint64_t takt_event_keys_next(takt_event_keys *keys, takt_id owner, bool is_system);

/* What that would be if the running step of `owner` paused now. */
uint64_t takt_event_keys_after_pause(takt_event_keys *keys, takt_id owner);

/* The same for a pause at a switch point. */
uint64_t takt_event_keys_after_point(const takt_event_keys *keys, takt_id owner, uint32_t site,
                                     uint64_t visits);

/* For a send, returns the key of the message's move into its mailbox. */
uint64_t takt_event_keys_effect(takt_event_keys *keys, takt_id owner, takt_effect effect);

void takt_event_keys_end(takt_event_keys *keys, const takt_step *step);

void takt_event_keys_free(takt_event_keys *keys);

#endif
