/* The inside of a set of patterns.
 *
 * Each stage is a *node* of a tree in which patterns that begin alike share their beginnings. A
 * node is *armed* while it waits for its event, and the automaton's state is one bit for each node.
 * The *alphabet* gives for a receiver, a sender and a class the nodes that accept it, so an event
 * costs three look-ups and one pass over the bits, however many patterns there are. */
#ifndef TAKT_PATTERN_AUTOMATON_H
#define TAKT_PATTERN_AUTOMATON_H

#include "base/numbering.h"
#include "pattern/parser.h"
#include "pattern/patterns.h"

enum {
    TAKT_WORD_BITS = 64
};

/* Nodes are numbered from 1, and node 0 is the parent of every first stage. */
typedef struct takt_node {
    takt_stage stage;
    uint32_t parent;
    uint32_t uses;                   /* by patterns that have not been withdrawn */
    uint32_t ends;                   /* how many of those end here */
    uint32_t first_span, span_count; /* its children */
    uint32_t next_with_value;        /* see takt_alphabet */
    /* When it was last passed; for an absent stage, when it was armed. */
    uint64_t turn, time_ns;
} takt_node;

typedef struct takt_name_masks {
    takt_numbering addresses;
    takt_buffer masks; /* of `const uint64_t *`, in the order of `addresses` */
} takt_name_masks;

/* Valid until the nodes or their uses change. A zeroed one is empty. */
typedef struct takt_alphabet {
    takt_node *nodes;
    size_t node_count, words;
    takt_name_masks roles[TAKT_ROLE_COUNT];
    takt_text_numbering distinct_masks;
    uint64_t *scratch;
    /* A node that tests a field for equality is found by the field's value, and never tried in
     * vain. Those that want the same value are a list. */
    uint64_t *keyed;
    takt_text_numbering fields;
    takt_numbering values;
    takt_buffer first_with_value; /* of uint32_t, in the order of `values` */
} takt_alphabet;

/* False when memory runs out. */
bool takt_alphabet_init(takt_alphabet *alphabet, takt_node *nodes, size_t count);
void takt_alphabet_free(takt_alphabet *alphabet);

/* The nodes in use that accept `name` in `role`. NULL when memory runs out. */
const uint64_t *takt_alphabet_mask(takt_alphabet *alphabet, takt_role role, const char *name);

/* The first keyed node that wants the event's value of field number `field`, or 0. */
uint32_t takt_alphabet_first_with_value(const takt_alphabet *alphabet, uint32_t field,
                                        const takt_pattern_event *event);

static inline uint64_t takt_bit_of(size_t node) {
    return UINT64_C(1) << node % TAKT_WORD_BITS;
}

#endif
