/* The hook tables of the actor libraries. Akka and Pekko differ only in their package, so
 * rows.inc is written once, and compiled for each by akka.c and pekko.c. */
#ifndef TAKT_AGENT_HOOKS_AKKA_ROWS_H
#define TAKT_AGENT_HOOKS_AKKA_ROWS_H

#include "agent/hooks/akka/hooks.h"

/* What a table's rows must find as a class loads. Short of being required, a row whose class is a
 * glob is for whichever class has a place for it. */
typedef enum takt_rows_check {
    TAKT_ROWS_REQUIRED,     /* each its place in every class that it names, or no schedule holds */
    TAKT_ROWS_EXPECTED,     /* each its place in the class that it names */
    TAKT_ROWS_ALTERNATIVES, /* any one its place in a class that they name */
    TAKT_ROWS_SPARE,        /* nothing: they are for builds that inline what other rows hook */
} takt_rows_check;

typedef struct takt_actor_rows {
    const takt_hook *rows; /* NULL ends a library's tables */
    size_t count;
    takt_actor_topic topic;
    uint32_t needs; /* the table is for a control that has any of these */
    takt_rows_check check;
} takt_actor_rows;

extern const takt_actor_rows takt_akka_rows[];
extern const takt_actor_rows takt_pekko_rows[];

#endif
