/* Tells what the actor library does for itself, whose many orders all come to the same. */
#ifndef TAKT_SEARCH_HOUSEKEEPING_H
#define TAKT_SEARCH_HOUSEKEEPING_H

#include "search/schedule.h"

/* Whether it is an ordinary message to an actor that is not one of the library's own. */
bool takt_deed_is_mail(const takt_schedule *schedule, const takt_deed *deed);

/* Whether it is a system message that stops, suspends or restarts such an actor, or the like. */
bool takt_deed_changes_life(const takt_schedule *schedule, const takt_deed *deed);

#endif
