/* Switch points: places inside a turn at which another party may run. Only the files of replay/
 * include this.
 *
 * A point is named by its site and by how often the step has come there. So a replay finds it
 * whatever other code has run, such as a library's first use.
 *
 * To switch everywhere would drown the orders of messages, and would seldom keep many threads at
 * one line. So each seed draws a share of the points, at which it pauses; and perhaps a share of
 * the sites, at which whoever comes is *delayed* until the others have had their go. A search
 * that knows which sites are shared names them instead. */
#ifndef TAKT_REPLAY_SWITCHING_H
#define TAKT_REPLAY_SWITCHING_H

#include "base/numbering.h"
#include "base/random.h"
#include "replay/choices.h"
#include "replay/scheduler.h"

/* A party's visits, by site. */
typedef struct takt_visits {
    takt_numbering sites;
    takt_buffer counts;
    uint64_t path; /* a hash of the set of those sites */
} takt_visits;

typedef struct takt_switching {
    uint64_t salt;
    /* Each is once in so many, or 0 for never. */
    uint64_t pause_odds, site_odds, delay_odds;
    uint64_t patience; /* steps after which a delay is over */
    uint64_t pauses;   /* that the seed or a guide chose */
    takt_choices delayed;

    /* Of a focused run, or NULL. It has `sites`, and its own delays in place of those by odds. */
    const takt_schedule_hint_terms *focus;
    takt_numbering sites;
    takt_id awaited_party; /* goes on without a pause until it comes to its delay */

    /* The point in hand. */
    uint32_t site;
    uint64_t in_step, in_all;
    bool delays, gives_way;
} takt_switching;

takt_switching takt_switching_make(const takt_scheduler_settings *settings, takt_random dice);
/* `hint` may be NULL. False when memory runs out. */
bool takt_switching_focus(takt_switching *switching, const takt_schedule_hint *hint);
void takt_switching_free(takt_switching *switching);

/* Ends a delay, if one is over or nothing else is on offer; or with `at_once`. */
void takt_switching_admit(takt_scheduler *scheduler, bool at_once);

void takt_visits_free(takt_visits *visits);

#endif
