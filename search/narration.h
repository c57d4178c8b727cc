/* Puts a schedule's events into words, with the source lines that lie behind them.
 *
 * Memory: a zeroed telling is empty. Its texts hold users' names unescaped. */
#ifndef TAKT_SEARCH_NARRATION_H
#define TAKT_SEARCH_NARRATION_H

#include "search/schedule.h"

typedef struct takt_telling {
    takt_buffer words; /* "Running from /user/client reaches /user/master" */
    takt_buffer site;  /* "sent at shop.Client.receive(Client.scala:12)", or empty */
    uint64_t turn;     /* in which it happens, or after which; 0 if unknown */
} takt_telling;

void takt_tell(takt_telling *telling, const takt_schedule *schedule, uint32_t event);
/* Tells the first message of the program's own after deed number `*deed` that went to dead letters,
 * and moves `*deed` on to it. False if there is none. */
bool takt_tell_dead_letter(takt_telling *telling, const takt_schedule *schedule, uint32_t *deed);

void takt_telling_free(takt_telling *telling);

#endif
