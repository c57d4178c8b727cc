/* The hook tables of the actor libraries. Akka and Pekko differ only in their package, so
 * rows.inc is written once, and compiled for each by akka.c and pekko.c. */
#ifndef TAKT_AGENT_HOOKS_AKKA_ROWS_H
#define TAKT_AGENT_HOOKS_AKKA_ROWS_H

#include "agent/core/part.h"

typedef struct takt_actor_rows {
    const takt_hook *rows; /* NULL ends a library's tables */
    size_t count;
    uint32_t needs;   /* the table is for a control that has any of these */
    bool is_required; /* each row must find its place in every class that it names */
} takt_actor_rows;

extern const takt_actor_rows takt_akka_rows[];
extern const takt_actor_rows takt_pekko_rows[];

#endif
