#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "pattern/automaton.h"
#include "pattern/names.h"

static bool key_node(takt_alphabet *alphabet, uint32_t number, const takt_field_test *test) {
    uint32_t field = takt_text_numbering_add(&alphabet->fields, test->field, strlen(test->field));
    uint32_t value = takt_numbering_add(&alphabet->values,
                                        takt_hash_pair(field, takt_field_value_hash(test->value)));
    uint32_t *first = takt_array_at(&alphabet->first_with_value, value, sizeof *first);
    if (!field || !value || !first)
        return false;
    alphabet->nodes[number].next_with_value = *first;
    *first = number;
    alphabet->keyed[number / TAKT_WORD_BITS] |= takt_bit_of(number);
    return true;
}

bool takt_alphabet_init(takt_alphabet *alphabet, takt_node *nodes, size_t count) {
    size_t words = (count + TAKT_WORD_BITS - 1) / TAKT_WORD_BITS;
    *alphabet = (takt_alphabet){.nodes = nodes,
                                .node_count = count,
                                .words = words,
                                .scratch = calloc(words, sizeof(uint64_t)),
                                .keyed = calloc(words, sizeof(uint64_t))};
    bool ok = alphabet->scratch && alphabet->keyed;
    for (uint32_t number = 1; ok && number < count; number++) {
        const takt_stage *stage = &nodes[number].stage;
        size_t test = 0;
        while (test < stage->test_count && stage->tests[test].comparison != TAKT_IS_EQUAL)
            test++;
        if (nodes[number].uses && test < stage->test_count)
            ok = key_node(alphabet, number, &stage->tests[test]);
    }
    return ok;
}

void takt_alphabet_free(takt_alphabet *alphabet) {
    for (size_t role = 0; role < TAKT_ROLE_COUNT; role++) {
        takt_numbering_free(&alphabet->roles[role].addresses);
        takt_buffer_free(&alphabet->roles[role].masks);
    }
    takt_text_numbering_free(&alphabet->distinct_masks);
    takt_text_numbering_free(&alphabet->fields);
    takt_numbering_free(&alphabet->values);
    takt_buffer_free(&alphabet->first_with_value);
    free(alphabet->scratch);
    free(alphabet->keyed);
    *alphabet = (takt_alphabet){0};
}

static const uint64_t *make_mask(takt_alphabet *alphabet, takt_role role, const char *name) {
    size_t size = alphabet->words * sizeof(uint64_t);
    memset(alphabet->scratch, 0, size);
    for (size_t number = 1; number < alphabet->node_count; number++) {
        const char *glob = alphabet->nodes[number].stage.globs[role];
        if (alphabet->nodes[number].uses &&
            (!glob || (role == TAKT_ROLE_MESSAGE ? takt_glob_names_class(glob, name)
                                                 : takt_glob_names_actor(glob, name))))
            alphabet->scratch[number / TAKT_WORD_BITS] |= takt_bit_of(number);
    }
    uint32_t number =
        takt_text_numbering_add(&alphabet->distinct_masks, (const char *)alphabet->scratch, size);
    return number ? (const uint64_t *)takt_text_numbering_at(&alphabet->distinct_masks, number).data
                  : NULL;
}

const uint64_t *takt_alphabet_mask(takt_alphabet *alphabet, takt_role role, const char *name) {
    takt_name_masks *known = &alphabet->roles[role];
    uint32_t number = takt_numbering_find(&known->addresses, (uintptr_t)name);
    if (number)
        return ((const uint64_t **)known->masks.data)[number];
    const uint64_t **slot = takt_array_at(&known->masks, known->addresses.count + 1, sizeof *slot);
    if (!slot || !(*slot = make_mask(alphabet, role, name)))
        return NULL;
    return takt_numbering_add(&known->addresses, (uintptr_t)name) ? *slot : NULL;
}

uint32_t takt_alphabet_first_with_value(const takt_alphabet *alphabet, uint32_t field,
                                        const takt_pattern_event *event) {
    const char *name = (const char *)takt_text_numbering_at(&alphabet->fields, field).data;
    const char *printed = event->field ? event->field(event->context, name) : NULL;
    if (!printed)
        return 0;
    uint32_t value = takt_numbering_find(&alphabet->values,
                                         takt_hash_pair(field, takt_field_value_hash(printed)));
    return value ? ((const uint32_t *)alphabet->first_with_value.data)[value] : 0;
}
