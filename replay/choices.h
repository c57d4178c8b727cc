/* A set of things that could happen next, which gives its oldest or its n-th in constant time,
 * and its highest in logarithmic time. */
#ifndef TAKT_REPLAY_CHOICES_H
#define TAKT_REPLAY_CHOICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

typedef enum takt_choice_kind {
    TAKT_CHOICE_MOVE,
    TAKT_CHOICE_JOB,
    TAKT_CHOICE_THREAD,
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
    struct takt_rivals *rivals; /* or NULL */
    size_t rival_index;
} takt_choice;

/* Zeroed, it is empty. */
typedef struct takt_choices {
    takt_buffer slots;
    takt_choice *oldest;
    /* If ranks are kept: a tree whose second half has those of the slots, and in which node N has
     * the higher of nodes 2N and 2N + 1. */
    takt_buffer ranks;
} takt_choices;

/* False when memory runs out. */
bool takt_choices_add(takt_choices *choices, takt_choice *choice, uint64_t age);
/* Does nothing to a choice that is not on offer. */
void takt_choice_withdraw(takt_choice *choice);

static inline size_t takt_choices_count(const takt_choices *choices) {
    return choices->slots.size / sizeof(takt_choice *);
}

static inline takt_choice *takt_choices_at(const takt_choices *choices, size_t index) {
    return ((takt_choice **)choices->slots.data)[index];
}

/* A choice's rank is its priority, or until it is weighed, above any. */
#define TAKT_LOWEST_PRIORITY UINT64_C(1)
#define TAKT_HIGHEST_PRIORITY (UINT64_MAX - 1)
#define TAKT_UNWEIGHED UINT64_MAX
uint64_t takt_choice_rank(const takt_choice *choice);
/* Once its set keeps ranks, these are the only ways to change one. */
void takt_choice_weigh(takt_choice *choice, uint64_t priority);
void takt_choice_unweigh(takt_choice *choice);

/* The next two need this first. False when memory runs out. */
bool takt_choices_keep_ranks(takt_choices *choices);
/* 0 if it is empty. */
uint64_t takt_choices_highest(const takt_choices *choices);
/* The first from the index `from` on that has at least this rank, or NULL. */
takt_choice *takt_choices_find(const takt_choices *choices, size_t from, uint64_t rank);

void takt_choices_free(takt_choices *choices);

#endif
