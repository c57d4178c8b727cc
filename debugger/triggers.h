/* A session's breakpoints, and the turns at which they fire. Whether one fires at a turn depends on
 * the run alone, never on the way that the session took there: those that remember earlier turns
 * are shown all of them.
 *
 * Threads: no lock. */
#ifndef TAKT_DEBUGGER_TRIGGERS_H
#define TAKT_DEBUGGER_TRIGGERS_H

#include "analysis/history/scene.h"
#include "debugger/session.h"
#include "pattern/patterns.h"

typedef struct takt_hit {
    uint32_t breakpoint; /* 0 for none */
    takt_buffer reason;
} takt_hit;

typedef struct takt_triggers {
    /* Of the turn that was shown last. */
    takt_hit at_start; /* its message matched */
    takt_hit within;   /* it printed something, or made an access */
    takt_hit at_end;   /* it changed a field */

    takt_buffer list; /* of pointers */
    uint32_t last_number;
    takt_patterns *patterns;
    bool remembers, reads_classes, reads_contents, reads_details;

    uint64_t turn;
    bool has_ended;
    uint64_t time_ns;
    takt_history_reader reader;
    takt_scene scene;
    takt_effect_map contents; /* of the messages that have been sent */
    size_t contents_limit;
    takt_numbering watched; /* pairs of an actor and a breakpoint */
    takt_buffer values;     /* of char *, by those numbers: the last of each */
    takt_buffer scratch;
} takt_triggers;

/* Whether or not it succeeds, end with _free, which also takes a zeroed value. */
takt_error takt_triggers_init(takt_triggers *triggers, takt_history *history);
void takt_triggers_free(takt_triggers *triggers);

takt_error takt_triggers_add(takt_triggers *triggers, takt_breakpoint_kind kind,
                             const char *subject, const char *field, uint32_t *number);
/* 0 removes all. False if there is no such breakpoint. */
bool takt_triggers_remove(takt_triggers *triggers, uint32_t number);
takt_breakpoint *takt_triggers_at(const takt_triggers *triggers, size_t index);

/* Whether a watch of `field` is one of the behaviour. */
bool takt_is_behaviour_field(const char *field);

/* Whether `glob` names the field that is the second word of `access`, as in a detail of that kind.
 */
bool takt_access_is_to(const char *glob, const char *access);

/* The history has changed. */
void takt_triggers_restart(takt_triggers *triggers);

/* Shows the start of `turn`, and sets `at_start`. `step` is NULL for the end of the run. */
takt_error takt_triggers_begin(takt_triggers *triggers, uint64_t turn, const takt_step *step);
/* Then shows the whole of that turn, and sets the other two. Either call may be repeated. */
takt_error takt_triggers_end(takt_triggers *triggers, const takt_step *step);

#endif
