/* The hook tables of the actor libraries. Akka and Pekko differ only in their package, so
 * rows.inc is written once, and compiled for each by akka.c and pekko.c. */
#ifndef TAKT_AGENT_ACTORS_ROWS_H
#define TAKT_AGENT_ACTORS_ROWS_H

#include "agent/part.h"

typedef enum takt_rows_use {
    TAKT_ROWS_ALWAYS,
    TAKT_ROWS_SERIAL,
    TAKT_ROWS_PARALLEL,
} takt_rows_use;

typedef struct takt_actor_rows {
    const takt_hook *rows; /* NULL ends a library's tables */
    size_t count;
    takt_rows_use use;
    bool is_required; /* each row must find its place in every class that it names */
} takt_actor_rows;

extern const takt_actor_rows takt_akka_rows[];
extern const takt_actor_rows takt_pekko_rows[];

#endif
