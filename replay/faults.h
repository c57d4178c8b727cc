/* What a seed adds to a punctual, reliable machine. Only the files of replay/ include this.
 *
 * *Lateness*: what could run is kept waiting until the next deadline has passed, as a collection
 * or a busy processor would keep it. Only deadlines that are near can be reached so, unless
 * timeouts are allowed. *Loss*: a message never arrives. */
#ifndef TAKT_REPLAY_FAULTS_H
#define TAKT_REPLAY_FAULTS_H

#include "base/random.h"
#include "replay/scheduler.h"

typedef struct takt_faults {
    takt_random dice;
    uint64_t late_odds; /* once in this many chances; 0 for never */
    uint64_t loss_odds;
    uint64_t late_ns; /* since nothing last could run */
    uint64_t all_late_ns;
    uint32_t timeouts;
    uint32_t losses;
} takt_faults;

takt_faults takt_faults_make(const takt_scheduler_settings *settings, takt_random dice);

/* Whether time is to move on to the next deadline before anything on offer is taken. */
bool takt_faults_delay(takt_scheduler *scheduler);

/* Whether a machine that is late, with no timeouts allowed, could do that. */
bool takt_faults_could_delay(const takt_scheduler *scheduler);
/* Something else has chosen to. */
void takt_faults_count_delay(takt_scheduler *scheduler);

/* Whether a message that could be lost is. */
bool takt_faults_lose(takt_faults *faults);

#endif
