#include "replay/choices.h"

#include <string.h>
#include <utlist.h>

#include "replay/rivals.h"

static takt_choice **slots(const takt_choices *choices) {
    return (takt_choice **)choices->slots.data;
}

uint64_t takt_choice_rank(const takt_choice *choice) {
    if (!choice->is_weighed)
        return TAKT_UNWEIGHED;
    if (choice->priority > TAKT_HIGHEST_PRIORITY)
        return TAKT_HIGHEST_PRIORITY;
    return choice->priority ? choice->priority : TAKT_LOWEST_PRIORITY;
}

static uint64_t *tree(const takt_choices *choices) {
    return (uint64_t *)choices->ranks.data;
}

/* 0 if no ranks are kept. */
static size_t leaf_count(const takt_choices *choices) {
    return choices->ranks.size / sizeof(uint64_t) / 2;
}

static void set_rank(takt_choices *choices, size_t index, uint64_t rank) {
    if (index >= leaf_count(choices))
        return;
    uint64_t *nodes = tree(choices);
    for (size_t node = leaf_count(choices) + index; node && nodes[node] != rank; node /= 2) {
        nodes[node] = rank;
        rank = nodes[node ^ 1] > rank ? nodes[node ^ 1] : rank;
    }
}

/* A tree that the set has outgrown is made anew here, so adding to a set need not. */
bool takt_choices_keep_ranks(takt_choices *choices) {
    size_t count = takt_choices_count(choices), leaves = 1;
    if (leaf_count(choices) && count <= leaf_count(choices))
        return true;
    while (leaves < count)
        leaves *= 2;
    choices->ranks.size = 0;
    if (!takt_buffer_extend(&choices->ranks, 2 * leaves * sizeof(uint64_t)))
        return false;
    memset(choices->ranks.data, 0, choices->ranks.size);
    for (size_t i = 0; i < count; i++)
        set_rank(choices, i, takt_choice_rank(slots(choices)[i]));
    return true;
}

uint64_t takt_choices_highest(const takt_choices *choices) {
    return tree(choices)[1];
}

takt_choice *takt_choices_find(const takt_choices *choices, size_t from, uint64_t rank) {
    const uint64_t *nodes = tree(choices);
    size_t leaves = leaf_count(choices), node = leaves + from;
    if (from >= leaves || nodes[1] < rank)
        return NULL;
    /* Rightwards through ever larger subtrees, and then down the first that has one. */
    for (; nodes[node] < rank; node++) {
        while (node % 2)
            node /= 2;
        if (!node)
            return NULL;
    }
    while (node < leaves)
        node = 2 * node + (nodes[2 * node] < rank);
    return slots(choices)[node - leaves];
}

static void rerank(takt_choice *choice) {
    if (choice->set)
        set_rank(choice->set, choice->index, takt_choice_rank(choice));
}

void takt_choice_weigh(takt_choice *choice, uint64_t priority) {
    choice->priority = priority;
    choice->is_weighed = true;
    rerank(choice);
}

void takt_choice_unweigh(takt_choice *choice) {
    choice->is_weighed = false;
    takt_rivals_leave(choice);
    rerank(choice);
}

bool takt_choices_add(takt_choices *choices, takt_choice *choice, uint64_t age) {
    size_t index = takt_choices_count(choices);
    if (!takt_buffer_extend(&choices->slots, sizeof(takt_choice *)))
        return false;
    slots(choices)[index] = choice;
    choice->set = choices;
    choice->index = index;
    choice->age = age;
    DL_APPEND(choices->oldest, choice);
    rerank(choice);
    return true;
}

void takt_choice_withdraw(takt_choice *choice) {
    takt_choices *choices = choice->set;
    if (!choices)
        return;
    takt_choice *last = slots(choices)[takt_choices_count(choices) - 1];
    slots(choices)[choice->index] = last;
    last->index = choice->index;
    rerank(last);
    choices->slots.size -= sizeof(takt_choice *);
    set_rank(choices, takt_choices_count(choices), 0);
    takt_rivals_leave(choice);
    DL_DELETE(choices->oldest, choice);
    choice->set = NULL;
}

void takt_choices_free(takt_choices *choices) {
    takt_buffer_free(&choices->slots);
    takt_buffer_free(&choices->ranks);
    choices->oldest = NULL;
}
