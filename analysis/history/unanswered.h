/* Messages that were handled and never answered. A trace does not say which messages want an
 * answer, so this finds the last one between each two parties that nothing came back for.
 *
 * Threads: no lock. The call moves the playback. */
#ifndef TAKT_ANALYSIS_HISTORY_UNANSWERED_H
#define TAKT_ANALYSIS_HISTORY_UNANSWERED_H

#include "analysis/history/playback.h"

enum {
    TAKT_UNANSWERED_REACH = 1000000 /* how many turns back it looks */
};

typedef struct takt_unanswered {
    uint64_t turn; /* that handled it */
    bool sender_is_blocked;
    bool is_usually_answered; /* another message of its class was answered at once */
} takt_unanswered;

/* Fills `out` with those from before `turn` whose sender is alive, the likeliest to matter first.
 */
takt_error takt_find_unanswered(takt_playback *playback, uint64_t turn, takt_buffer *out);

#endif
