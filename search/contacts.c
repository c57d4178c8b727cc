#include "search/contacts.h"

#include <stdlib.h>

#include "base/random.h"
#include "search/counts.h"
#include "search/housekeeping.h"

enum {
    FEW_USES = 4
};

uint64_t takt_history_with(uint64_t past, const takt_use *next) {
    return takt_hash_pair(past, next->name);
}

uint64_t takt_succession(const takt_use *last, const takt_use *next) {
    return takt_hash_pair(last->label, next->label);
}

static void add_touches(takt_buffer *uses, const takt_trial *trial) {
    const takt_touch *touches = (const takt_touch *)trial->touches.data;
    for (size_t i = 0; i < trial->touches.size / sizeof *touches; i++) {
        const takt_touch *touch = &touches[i];
        takt_visit visit = touch->visit;
        /* The step in which a run ends may be missing from its trace. */
        if (!visit.step || visit.step > takt_event_count(&trial->schedule))
            continue;
        takt_id party = takt_event_at(&trial->schedule, visit.step)->owner;
        takt_use use = {.place = takt_touch_place(touch),
                        .order = i,
                        .party = party,
                        .event = visit.step,
                        .touch = touch,
                        .is_write = touch->is_write,
                        .label = visit.site,
                        .name = takt_hash_pair(takt_hash_pair(party, visit.site), visit.count)};
        takt_buffer_append(uses, &use, sizeof use);
    }
}

/* A party that comes to an object once has another role than one that comes all the time, though
 * both may do so by the same lines. */
static void label_by_role(takt_buffer *all) {
    takt_use *uses = (takt_use *)all->data;
    size_t count = all->size / sizeof *uses;
    takt_counts counts = {0};
    for (size_t i = 0; i < count; i++)
        all->failed |= !takt_counts_add(&counts, takt_hash_pair(uses[i].place, uses[i].party));
    for (size_t i = 0; i < count; i++) {
        uint32_t own = takt_counts_of(&counts, takt_hash_pair(uses[i].place, uses[i].party));
        uses[i].label = takt_hash_pair(uses[i].label, own > FEW_USES);
    }
    takt_counts_free(&counts);
}

static void add_arrivals(takt_buffer *uses, const takt_schedule *schedule) {
    for (uint32_t number = 1; number <= takt_deed_count(schedule); number++) {
        const takt_deed *deed = takt_deed_at(schedule, number);
        if (!takt_deed_is_mail(schedule, deed) && !takt_deed_changes_life(schedule, deed))
            continue;
        const takt_known_owner *receiver = takt_owners_find(&schedule->owners, deed->effect.target);
        const char *message = takt_trace_reader_name(schedule->reader, deed->effect.name);
        takt_use use = {
            .place = deed->effect.target,
            .order = (uint64_t)takt_deed_arrival(deed) << 32 | number,
            .party = takt_event_at(schedule, deed->made_in)->owner,
            .event = takt_deed_arrival(deed),
            .is_write = true,
            .label = takt_hash_pair(takt_hash_bytes(takt_bytes_of(receiver->cost.class_name)),
                                    takt_hash_bytes(takt_bytes_of(message))),
            .name = deed->key};
        takt_buffer_append(uses, &use, sizeof use);
    }
}

static int by_place_and_order(const void *one, const void *other) {
    const takt_use *a = one, *b = other;
    return a->place != b->place ? (a->place > b->place) - (a->place < b->place)
                                : (a->order > b->order) - (a->order < b->order);
}

static void add_contacts(takt_contacts *found) {
    takt_use *uses = (takt_use *)found->uses.data;
    size_t count = found->uses.size / sizeof *uses;
    size_t earlier = 0; /* where the last burst began */
    bool earlier_writes = false;
    for (size_t burst = 0, at = 0; burst < count; earlier = burst, burst = at) {
        bool follows = burst && uses[earlier].place == uses[burst].place, writes = false;
        for (; at < count && uses[at].place == uses[burst].place &&
               uses[at].party == uses[burst].party;
             at++) {
            if (follows || at > burst)
                uses[at].past = takt_history_with(uses[at - 1].past, &uses[at - 1]);
            writes |= uses[at].is_write;
        }
        if (follows && (writes || earlier_writes))
            takt_buffer_append(&found->contacts,
                               &(takt_contact){uses + earlier, uses + burst, uses + at,
                                               at == count || uses[at].place != uses[burst].place},
                               sizeof(takt_contact));
        earlier_writes = writes;
    }
}

takt_error takt_contacts_find(takt_contacts *found, const takt_trial *trial) {
    *found = (takt_contacts){0};
    add_touches(&found->uses, trial);
    label_by_role(&found->uses);
    add_arrivals(&found->uses, &trial->schedule);
    if (found->uses.size && !found->uses.failed) {
        qsort(found->uses.data, found->uses.size / sizeof(takt_use), sizeof(takt_use),
              by_place_and_order);
        add_contacts(found);
    }
    return found->uses.failed || found->contacts.failed ? takt_error_no_memory() : TAKT_OK;
}

void takt_contacts_free(takt_contacts *found) {
    takt_buffer_free(&found->uses);
    takt_buffer_free(&found->contacts);
}
