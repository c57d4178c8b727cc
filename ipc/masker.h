/* Hides what masks cover in all that a process reads, from a trace or from a live program.
 *
 * What the user has asked for is a setting of the process, so that no reader can forget it. A
 * process that never asks, as the agent does not, reads everything as it is stored.
 *
 * A stored value is text, in which a case class has no names for its fields. So a run also gives
 * the *shape* of each class that it has shown, in three lines: the word before the value's bracket;
 * the class and those that it extends; its fields in their order. A list has `;` after each name.
 * Where a shape is missing, as in format 1, whatever a mask might cover is hidden.
 *
 * Threads: ask before any reader is open. A masker that is not being added to may be shared.
 * Memory: a zeroed masker hides nothing. */
#ifndef TAKT_IPC_MASKER_H
#define TAKT_IPC_MASKER_H

#include "base/numbering.h"
#include "base/options.h"
#include "ipc/step.h"
#include "ipc/trace.pb-c.h"

#define TAKT_MASKED "***"
/* The first line of a shape whose fields are lines of an actor's state; and of a tuple's. */
#define TAKT_LABEL_OF_STATE "behaviour:"
#define TAKT_LABEL_OF_TUPLE ""

/* From now on, masks apply: those that a run had, and those that are added. With any mask, free
 * text is hidden too, unless `shows_text`: exceptions' messages, log events and printed lines. */
void takt_masking_begin(bool shows_text);
takt_error takt_masking_add(takt_globs masks);
bool takt_masking_has_added(void);
/* Of a run that had the masks `recorded`. */
bool takt_masking_hides_text(takt_globs recorded);
void takt_masking_end(void);

typedef struct takt_masker {
    takt_options all;   /* only `mask`: the run's, then those that it lacked */
    takt_globs lacking; /* the latter */
    bool hides_text;
    takt_numbering facts; /* about labels, fields and places */
    bool failed;          /* memory ran out, so everything is hidden */
} takt_masker;

/* `recorded` are the masks that the run had. */
takt_error takt_masker_init(takt_masker *masker, takt_globs recorded);
void takt_masker_free(takt_masker *masker);

void takt_masker_add_shape(takt_masker *masker, const char *shape);
/* For a run without shapes: each class that it is known to have had. */
void takt_masker_add_class(takt_masker *masker, const char *name);

/* Whether a failure has an exception's message, and not just the mark of one that is hidden. */
bool takt_failure_has_message(const char *kind, const char *detail);

/* These change their argument. What they put in lives in `arena`. */
void takt_masker_apply_to_note(const takt_masker *masker, Takt__Pb__Note *note, takt_arena *arena);
void takt_masker_apply_to_steps(const takt_masker *masker, Takt__Pb__Steps *steps,
                                takt_arena *arena);
/* False if the whole detail must go. */
bool takt_masker_apply_to_detail(const takt_masker *masker, takt_detail_kind kind, char **text,
                                 takt_arena *arena);

#endif
