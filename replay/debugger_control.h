/* The state behind steer.h. Only the files of replay/ include this. */
#ifndef TAKT_REPLAY_DEBUGGER_CONTROL_H
#define TAKT_REPLAY_DEBUGGER_CONTROL_H

#include "replay/choices.h"
#include "replay/steer.h"

typedef enum takt_debugger_action {
    TAKT_ACTION_NONE,
    TAKT_ACTION_DROP,
    TAKT_ACTION_PROMOTE, /* and then RUN */
    TAKT_ACTION_RUN,
} takt_debugger_action;

/* Zeroed, it does nothing. */
typedef struct takt_debugger_control {
    bool holds;
    uint64_t hold_after;
    bool has_held_at_end;
    takt_id picked; /* whose step was picked, and then held */

    takt_debugger_action action;
    takt_step work;
    uint64_t tried_at; /* one more than the turns that had begun when its owner was last run */

    void (*diverged)(void *context);
    uint64_t turns_past_divergence;

    takt_mail_reader reader;
    takt_step told; /* the `expected` of a decision */
} takt_debugger_control;

/* Returns whether it has made the decision. */
bool takt_debugger_control_decide(takt_scheduler *scheduler, takt_decision *decision);

/* Takes what a strategy has picked, or holds the run before it. */
takt_decision takt_debugger_control_take(takt_scheduler *scheduler, takt_choice *choice);

/* off_trace.c: the decision of a run that has left a parallel recorded schedule. */
takt_decision takt_off_trace_decide(takt_scheduler *scheduler);
/* Takes a held message to its mailbox, as a step. */
takt_decision takt_off_trace_move(takt_scheduler *scheduler, takt_pending_message *pending,
                                  takt_id sender, uint64_t ordinal);

#endif
