/* An actor of Akka or Pekko: who it is, and the turns in which it handles messages.
 *
 * Threads: an actor belongs to the thread that runs its turn; the library orders the hand-over.
 * Memory: its cell holds its address, from its creation until the turn in which it stops. */
#ifndef TAKT_AGENT_ACTORS_ACTOR_H
#define TAKT_AGENT_ACTORS_ACTOR_H

#include "agent/counting/account.h"
#include "agent/part.h"

typedef struct takt_actor {
    takt_account account;
    takt_id creator;
    takt_name system;
    takt_name class_name;
    bool is_dead;

    /* In a serial run; see serial/mail.c. */
    struct takt_party *party;
    uint64_t creation; /* which of its creator's effects it is */
    bool has_begun;
    bool is_scheduled; /* the turn under way is one of the schedule's */
    bool is_nested;

    char path[];
} takt_actor;

extern const takt_part takt_actors_part;

#endif
