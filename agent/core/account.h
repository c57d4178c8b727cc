/* An actor, task or timer as an owner whose turns are added to the totals.
 *
 * Threads: used by the thread that runs its turn. Memory: embedded in what it accounts for. */
#ifndef TAKT_AGENT_CORE_ACCOUNT_H
#define TAKT_AGENT_CORE_ACCOUNT_H

#include "agent/core/thread.h"
#include "agent/core/totals.h"

typedef struct takt_account {
    takt_owner owner;
    takt_actor_totals *totals; /* NULL for anything but an actor */
    const char *path;          /* likewise */
    takt_name message;         /* of the turn under way */
    bool is_turn_counted;
} takt_account;

void takt_account_init(takt_account *account, takt_id id, takt_name root);

/* Begins a turn, which the caller ends with takt_account_settle and takt_thread_leave. */
void takt_account_enter(takt_account *account, takt_thread *thread, takt_name message);

/* The account whose turn `thread` is running, or NULL while it runs as itself. */
static inline takt_account *takt_account_of(const takt_thread *thread) {
    return thread->owner->scheduler;
}

/* An account counts its turns' first steps. Whoever writes the steps counts the rest. */
static inline bool takt_step_is_stretch(takt_step_kind kind) {
    return kind == TAKT_STEP_THREAD || kind == TAKT_STEP_RESUME || kind == TAKT_STEP_SIGNAL;
}

/* Adds what `thread` has spent since the last call to the totals, and returns it. */
uint64_t takt_account_settle(takt_thread *thread);

#endif
