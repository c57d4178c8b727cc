/* A set of things that could happen next, which gives its oldest or its n-th in constant time. */
#ifndef TAKT_REPLAY_CHOICES_H
#define TAKT_REPLAY_CHOICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

typedef enum takt_choice_kind {
    TAKT_CHOICE_MOVE,
    TAKT_CHOICE_JOB,
    TAKT_CHOICE_STRAND,
} takt_choice_kind;

/* Embedded in whatever it stands for. */
typedef struct takt_choice {
    takt_choice_kind kind;
    void *subject;
    struct takt_choices *set; /* NULL while it is not on offer */
    struct takt_choice *prev, *next;
    size_t index;
    uint64_t age;

    /* For whatever picks among them. A move stands for the head of its outbox, and starts afresh
     * with each. */
    uint64_t enabler; /* the number of the step that put it on offer */
    uint64_t priority;
    bool is_weighed; /* it has that priority, and under a guide the next two */
    bool is_known;
    bool is_held;
    bool has_departed;
    bool is_hurried;
} takt_choice;

/* Zeroed, it is empty. */
typedef struct takt_choices {
    takt_buffer slots;
    takt_choice *oldest;
} takt_choices;

/* False when memory runs out. */
bool takt_choices_add(takt_choices *choices, takt_choice *choice, uint64_t age);
/* Does nothing to a choice that is not on offer. */
void takt_choice_withdraw(takt_choice *choice);

size_t takt_choices_count(const takt_choices *choices);
takt_choice *takt_choices_at(const takt_choices *choices, size_t index);
void takt_choices_free(takt_choices *choices);

#endif
