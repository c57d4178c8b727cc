/* A trace's turns in order, each with the turns that it had to follow.
 *
 * Threads: no lock. Memory: set `history`, which has a trace open, and zero the rest. A walk grows
 * with the owners, the timers and the messages under way. */
#ifndef TAKT_ANALYSIS_HISTORY_TURN_WALK_H
#define TAKT_ANALYSIS_HISTORY_TURN_WALK_H

#include "analysis/history/scene.h"

typedef struct takt_turn {
    const takt_step *step; /* NULL after the last turn; it lives until the next */
    uint64_t number;
    /* The turn that sent or started it, or set its timer or last fired it; 0 if there is none. */
    uint64_t cause;
    uint32_t effect;   /* for a message, which of that turn's effects it was */
    uint64_t previous; /* its owner's last turn, or 0 */
    uint64_t first_ordinal;
    uint32_t owner;    /* its number among the history's owners; 0 for a task or a timer */
    takt_name message; /* unwrapped, also in the rest of an interrupted turn */
} takt_turn;

typedef struct takt_turn_walk {
    takt_history *history;

    takt_step_cursor *cursor;
    takt_scene scene;
    takt_buffer messages;   /* of takt_name: each owner's last */
    takt_numbering tasks;   /* timers, and tasks that were interrupted */
    takt_buffer task_turns; /* of uint64_t: the last turn of each, or that which set it */
} takt_turn_walk;

takt_error takt_turn_walk_next(takt_turn_walk *walk, takt_turn *turn);
void takt_turn_walk_free(takt_turn_walk *walk);

/* As takt_history_open, but a trace with no schedule is an error. */
takt_error takt_history_open_turns(takt_history *history, const char *path);

/* By its number. The strings of 0 are "". */
const takt_known_owner *takt_history_owner(const takt_history *history, uint32_t number);

/* Sets `matches`, by owner, for those whose path or class fits `glob`. It is an error if none does.
 */
takt_error takt_history_match(const takt_history *history, const char *glob, bool *matches);

#endif
