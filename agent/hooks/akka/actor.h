/* An actor of Akka or Pekko: who it is, and the turns in which it handles messages.
 *
 * Threads: an actor belongs to the thread that runs its turn; the library orders the hand-over.
 * Memory: its cell holds its address, from its creation until the turn in which it stops. */
#ifndef TAKT_AGENT_HOOKS_AKKA_ACTOR_H
#define TAKT_AGENT_HOOKS_AKKA_ACTOR_H

#include "agent/control/record/turn.h"
#include "agent/core/account.h"
#include "agent/core/part.h"
#include "agent/core/stamp.h"

typedef struct takt_actor {
    takt_account account;
    takt_id creator;
    takt_name system;
    takt_name class_name;
    bool is_dead;
    takt_cause stamp; /* of the message that it is handling */

    /* For its host. */
    struct takt_party *party;
    struct takt_job *job;
    takt_lane_turn turn;
    uint64_t creation; /* which of its creator's effects it is */
    bool has_begun;
    bool is_scheduled; /* the turn under way is one of the schedule's */
    bool is_nested;

    char path[];
} takt_actor;

/* What schedules or records the actors. Each is called on the thread that it concerns. */
typedef struct takt_actor_host {
    /* Names an actor that is being created, or returns false. */
    bool (*welcome)(takt_actor *actor, takt_id *id);
    /* Optional: takes a description to the trace. */
    void (*describe)(const takt_owner_description *owner);
    /* `carrier` is the Envelope or the system message. The actor's account is entered next. */
    void (*begin_turn)(takt_actor *actor, takt_thread *thread, jobject carrier, bool is_system,
                       takt_name name);
    /* The message of the turn under way was a wrapper of one of class `name`. */
    void (*unwrap)(takt_thread *thread, takt_name name);
    /* Settles the account and leaves it, too. */
    void (*end_turn)(takt_actor *actor, takt_thread *thread);
} takt_actor_host;

/* While the agent loads. Without one, actors are only counted. */
void takt_actors_set_host(const takt_actor_host *host);

/* The kind, name, sender and ordinal of the turn that `actor` is beginning. */
takt_step takt_actor_cause(takt_actor *actor, bool is_system, takt_name name);

extern const takt_part takt_actors_part;

#endif
