/* Picks steps by the steps of a schedule hint; see ipc/schedule_hint.h. Unlike a recorded schedule,
 * a hint checks nothing. A step that it does not know ranks with the one before it, so what a
 * changed program adds happens right where it was caused. Only the files of replay/ include
 * this. */
#ifndef TAKT_REPLAY_GUIDE_H
#define TAKT_REPLAY_GUIDE_H

#include "base/random.h"
#include "ipc/event_keys.h"
#include "ipc/schedule_hint.h"
#include "replay/choices.h"
#include "replay/scheduler.h"

typedef struct takt_guide {
    const takt_schedule_hint *hint; /* NULL in a run that has no guide */
    bool is_leading;                /* until it leaves the rest to the strategy */
    takt_event_keys keys;
    takt_numbering ranks;    /* by key, from 1 */
    takt_buffer hint_steps;  /* by rank: where the hint has it */
    uint64_t rank;           /* of the last step */
    uint64_t unknown_steps;  /* since the last that it knew */
    uint64_t last_sent_key;  /* of the running turn's newest message */
    takt_step_remark remark; /* on the step under way */

    /* How a variation departs. */
    takt_random dice;
    uint64_t leaves_at_rank;
    uint64_t postponing_odds;
    uint64_t longest_postponement;
} takt_guide;

/* False when memory runs out. */
bool takt_guide_init(takt_guide *guide, const takt_schedule_hint *hint, takt_random dice);
void takt_guide_free(takt_guide *guide);

/* Something must be on offer. NULL if all of that must wait until the next deadline has passed. */
takt_choice *takt_guide_pick(takt_scheduler *scheduler);

/* A system message has entered the actor's mailbox (+1), or has not after all (-1). */
void takt_guide_count_system_message(takt_scheduler *scheduler, takt_id actor, int change);

/* Whether the running turn, which could let others in here, does. */
bool takt_guide_pauses(takt_scheduler *scheduler);
bool takt_guide_pauses_at_point(takt_scheduler *scheduler);

bool takt_guide_loses(const takt_guide *guide, const takt_pending_message *pending);

#endif
