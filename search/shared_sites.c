#include "search/shared_sites.h"

enum {
    /* The detector misses some races, so a field at which it saw none keeps a small share. */
    ORDERED_WEIGHT = 1,
    USUAL_WEIGHT = 4,
    RACING_WEIGHT = 16,
    /* One run in so many switches at such fields too. */
    ORDERED_ODDS = 3,
    FIRST_VISITS = 4,
    LONG_PATIENCE = 10000,
};

typedef struct shared_site {
    uint32_t site;
    uint32_t most_visits; /* by one party */
    uint32_t aims, sweeps;
    bool is_plain, has_race;
} shared_site;

static shared_site *site_at(const takt_shared_sites *shared, uint32_t site) {
    return (shared_site *)shared->sites.data + takt_numbering_find(&shared->numbers, site) - 1;
}

static bool add_touch(takt_shared_sites *shared, const takt_touch *touch) {
    uint32_t number = takt_numbering_add(&shared->numbers, touch->visit.site);
    shared_site *known = number ? takt_array_at(&shared->sites, number - 1, sizeof *known) : NULL;
    if (!known)
        return false;
    if (!known->site) {
        *known = (shared_site){.site = touch->visit.site, .is_plain = touch->is_plain};
        shared->plain_count += touch->is_plain;
    }
    if (known->most_visits < touch->visit.count)
        known->most_visits = touch->visit.count;
    known->has_race |= touch->has_race && touch->is_plain;
    return true;
}

bool takt_shared_sites_add(takt_shared_sites *shared, const takt_contacts *found) {
    bool has_room = true;
    for (size_t i = 0; i < takt_contact_count(found) && has_room; i++) {
        const takt_contact *contact = takt_contact_at(found, i);
        for (const takt_use *use = contact->first; use < contact->end && use->touch; use++)
            has_room &= add_touch(shared, use->touch);
    }
    return has_room;
}

void takt_shared_sites_free(takt_shared_sites *shared) {
    takt_numbering_free(&shared->numbers);
    takt_buffer_free(&shared->sites);
}

static uint32_t weight_of(const takt_shared_sites *shared, const shared_site *known) {
    if (known->has_race)
        return RACING_WEIGHT;
    return known->is_plain && shared->knows_races ? ORDERED_WEIGHT : USUAL_WEIGHT;
}

uint32_t takt_shared_site_weight(const takt_shared_sites *shared, uint32_t site) {
    return weight_of(shared, site_at(shared, site));
}

bool takt_shared_sites_focus(const takt_shared_sites *shared, takt_random *dice,
                             takt_schedule_hint *hint) {
    const shared_site *sites = (const shared_site *)shared->sites.data;
    bool takes_all = takt_random_below(dice, ORDERED_ODDS) == 0, has_plain = false;
    hint->terms.is_focused = true;
    hint->terms.patience =
        takt_random_below(dice, 3) ? LONG_PATIENCE : 2U << takt_random_below(dice, 5);
    for (uint32_t i = 0; i < shared->numbers.count; i++) {
        if (!takes_all && weight_of(shared, &sites[i]) == ORDERED_WEIGHT)
            continue;
        takt_buffer_append(&hint->sites, &sites[i].site, sizeof sites[i].site);
        has_plain |= sites[i].is_plain;
    }
    return has_plain;
}

static uint32_t kinds_of_visit(const shared_site *aim) {
    return aim->most_visits == 1
               ? 1
               : 1 + (aim->most_visits < FIRST_VISITS ? aim->most_visits : FIRST_VISITS);
}

/* By turns every visit, each of the first few, and any. */
static uint32_t visit_for(const shared_site *aim, uint32_t turn, takt_random *dice) {
    uint32_t visit = turn % kinds_of_visit(aim);
    return visit < FIRST_VISITS ? visit : 1 + (uint32_t)takt_random_below(dice, aim->most_visits);
}

/* The hint's site with the fewest aims for its weight; or with `sweeps`, the fewest sweeps among
 * those that have one left. NULL if there is none. */
static shared_site *least_tried(const takt_shared_sites *shared, takt_random *dice,
                                const takt_schedule_hint *hint, bool sweeps) {
    const uint32_t *sites = (const uint32_t *)hint->sites.data;
    size_t count = hint->sites.size / sizeof *sites, start = takt_random_below(dice, count);
    shared_site *best = NULL;
    uint64_t best_tries = 0;
    for (size_t i = 0; i < count; i++) {
        shared_site *other = site_at(shared, sites[(start + i) % count]);
        if (sweeps && other->sweeps >= kinds_of_visit(other))
            continue;
        uint64_t tries = 1 + (uint64_t)(sweeps ? other->sweeps : other->aims);
        if (!best || tries * weight_of(shared, best) < best_tries * weight_of(shared, other)) {
            best = other;
            best_tries = tries;
        }
    }
    return best;
}

void takt_shared_sites_aim(takt_shared_sites *shared, takt_random *dice, size_t count,
                           takt_schedule_hint *hint) {
    const uint32_t *sites = (const uint32_t *)hint->sites.data;
    size_t site_count = hint->sites.size / sizeof *sites;
    for (size_t i = 0; site_count && count && i < TAKT_COUNT(hint->terms.delays); i++) {
        if (hint->terms.delays[i].site)
            continue;
        shared_site *aim = i ? site_at(shared, sites[takt_random_below(dice, site_count)])
                             : least_tried(shared, dice, hint, false);
        uint32_t turn = i ? (uint32_t)takt_random_next(dice) : aim->aims++;
        hint->terms.delays[i] = (takt_site_delay){aim->site, .visit = visit_for(aim, turn, dice)};
        count--;
    }
}

bool takt_shared_sites_sweep(takt_shared_sites *shared, takt_random *dice,
                             takt_schedule_hint *hint) {
    shared_site *best = least_tried(shared, dice, hint, true);
    if (!best)
        return false;
    hint->terms.delays[0] =
        (takt_site_delay){best->site, .visit = visit_for(best, best->sweeps++, dice)};
    hint->terms.patience = LONG_PATIENCE;
    return true;
}
