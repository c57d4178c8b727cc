/* The hook tables of the actor libraries. Akka and Pekko differ only in their package, so
 * rows.inc is written once, and compiled for each by akka.c and pekko.c. */
#ifndef TAKT_AGENT_HOOKS_AKKA_ROWS_H
#define TAKT_AGENT_HOOKS_AKKA_ROWS_H

#include "agent/core/part.h"

/* Bits for the kinds of run that a table is for. */
enum {
    TAKT_ROWS_PROFILE = 1 << 0,
    TAKT_ROWS_SEEDED = 1 << 1, /* and its replay */
    TAKT_ROWS_RECORD = 1 << 2,
    TAKT_ROWS_RETRACE = 1 << 3, /* the replay of that */
    TAKT_ROWS_SERIAL = TAKT_ROWS_SEEDED | TAKT_ROWS_RETRACE,
    TAKT_ROWS_PARALLEL = TAKT_ROWS_RECORD | TAKT_ROWS_RETRACE,
    TAKT_ROWS_TRACED = TAKT_ROWS_SEEDED | TAKT_ROWS_PARALLEL,
    TAKT_ROWS_ALWAYS = TAKT_ROWS_PROFILE | TAKT_ROWS_TRACED,
};

typedef struct takt_actor_rows {
    const takt_hook *rows; /* NULL ends a library's tables */
    size_t count;
    unsigned use;
    bool is_required; /* each row must find its place in every class that it names */
} takt_actor_rows;

extern const takt_actor_rows takt_akka_rows[];
extern const takt_actor_rows takt_pekko_rows[];

#endif
