/* What `--maximize` makes as large as it can. */
#ifndef TAKT_SEARCH_MEASURE_H
#define TAKT_SEARCH_MEASURE_H

#include "search/schedule.h"

typedef enum takt_measure_kind {
    TAKT_MEASURE_NOTHING,
    TAKT_MEASURE_BYTECODES, /* of the whole run */
    TAKT_MEASURE_ACTOR,     /* the bytecodes of the hottest actor that matches */
    TAKT_MEASURE_MAILBOX,   /* the most messages that waited in the mailbox of one */
} takt_measure_kind;

typedef struct takt_measure {
    takt_measure_kind kind;
    const char *actors; /* a glob */
} takt_measure;

typedef struct takt_reading {
    uint64_t value;
    const char *actor; /* borrowed from the schedule; NULL if none matches, and for a whole run */
} takt_reading;

/* Borrows from `text`. */
takt_error takt_measure_parse(const char *text, takt_measure *measure);

takt_error takt_measure_read(const takt_measure *measure, const takt_schedule *schedule,
                             takt_reading *reading);

#endif
