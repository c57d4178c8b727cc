/* The sites at which a search has seen parties meet, and the runs that aim at them.
 *
 * Threads: no lock. Memory: a zeroed value is empty and ready. */
#ifndef TAKT_SEARCH_SHARED_SITES_H
#define TAKT_SEARCH_SHARED_SITES_H

#include "base/random.h"
#include "search/contacts.h"

typedef struct takt_shared_sites {
    takt_numbering numbers;
    takt_buffer sites;
    uint32_t plain_count; /* of the sites of plain fields and elements */
    bool knows_races;     /* the race detector has seen a run */
} takt_shared_sites;

/* False when memory runs out. */
bool takt_shared_sites_add(takt_shared_sites *shared, const takt_contacts *found);
void takt_shared_sites_free(takt_shared_sites *shared);

/* Has a run pause only at shared sites. Returns whether any of those is a plain field's. */
bool takt_shared_sites_focus(const takt_shared_sites *shared, takt_random *dice,
                             takt_schedule_hint *hint);

/* Gives such a run `count` more delays: the first at the site that has had the fewest. */
void takt_shared_sites_aim(takt_shared_sites *shared, takt_random *dice, size_t count,
                           takt_schedule_hint *hint);

/* Or gives it one long delay that no run has had alone. False if none is left. */
bool takt_shared_sites_sweep(takt_shared_sites *shared, takt_random *dice,
                             takt_schedule_hint *hint);

/* How much it is worth to switch at a site, from 1 up. */
uint32_t takt_shared_site_weight(const takt_shared_sites *shared, uint32_t site);

#endif
