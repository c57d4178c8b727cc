/* Where the parties of one run met: at an object that several of them used, or at a mailbox.
 *
 * Such a *place* has a series of *uses*. Those that one party made in a row are a *burst*, and a
 * *contact* is a burst that follows another party's, with a write in either.
 *
 * Threads: no lock. Memory: a zeroed value is empty. */
#ifndef TAKT_SEARCH_CONTACTS_H
#define TAKT_SEARCH_CONTACTS_H

#include "search/trial.h"

typedef struct takt_use {
    uint64_t place; /* within this run */
    uint64_t order;
    takt_id party;
    uint32_t event;
    const takt_touch *touch; /* NULL for a message that enters its mailbox */
    bool is_write;
    uint64_t label; /* the same wherever this line, or this class of message, comes again */
    uint64_t name;  /* the same for this very use in any run */
    uint64_t past;  /* a hash of the names of the place's uses before it */
} takt_use;

/* The bursts from `first` to `second`, and from there to `end`. */
typedef struct takt_contact {
    const takt_use *first, *second, *end;
    bool is_last; /* of its place */
} takt_contact;

typedef struct takt_contacts {
    takt_buffer uses; /* by place, and then in the order in which they happened */
    takt_buffer contacts;
} takt_contacts;

/* The result points into the trial. Whether or not it succeeds, end with takt_contacts_free. */
takt_error takt_contacts_find(takt_contacts *found, const takt_trial *trial);
void takt_contacts_free(takt_contacts *found);

static inline size_t takt_contact_count(const takt_contacts *found) {
    return found->contacts.size / sizeof(takt_contact);
}

static inline const takt_contact *takt_contact_at(const takt_contacts *found, size_t index) {
    return (const takt_contact *)found->contacts.data + index;
}

/* Stands for a place's history, if `next` were to follow those that `past` stands for. */
uint64_t takt_history_with(uint64_t past, const takt_use *next);

/* Stands for the kind of event in which `next` comes right after `last`. */
uint64_t takt_succession(const takt_use *last, const takt_use *next);

#endif
