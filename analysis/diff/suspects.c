#include "analysis/diff/suspects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct candidate {
    const takt_method *method;
    takt_cost costs[2];
} candidate;

typedef struct candidates {
    takt_text_numbering names;
    takt_buffer rows;
} candidates;

double takt_growth_noise(const takt_profile *const profiles[2], const takt_cost costs[2],
                         const double divisors[2]) {
    /* Both sides are taken at the larger cost: a method with no sample is not certain to be free.
     */
    double larger = 0;
    double weights = 0;
    for (int side = 0; side < 2; side++) {
        larger = fmax(larger, (double)costs[side].bytecodes / divisors[side]);
        weights += takt_profile_sample_weight(profiles[side]) / divisors[side];
    }
    return 1.96 * sqrt(larger * weights);
}

/* `answerable` is the nearest application method above `call`, or NULL. */
static void charge(candidates *found, int side, const takt_call_tree *tree, uint32_t call,
                   const takt_method *answerable) {
    const takt_call *node = takt_call_at(tree, call);
    const takt_method *method = takt_method_at(tree, node->method);
    if (node->depth > 1 && !method->is_library)
        answerable = method;
    if (node->depth > 1 && node->self.bytecodes) {
        const takt_method *payer = answerable ? answerable : method;
        uint32_t number = takt_text_numbering_add(&found->names, payer->name, strlen(payer->name));
        candidate *row = takt_array_at(&found->rows, number, sizeof *row);
        found->rows.failed |= !number;
        if (row) {
            row->method = payer;
            takt_cost_add(&row->costs[side], node->self);
        }
    }
    for (uint32_t callee = node->first_callee; callee;
         callee = takt_call_at(tree, callee)->next_sibling)
        charge(found, side, tree, callee, answerable);
}

static void charge_roots(candidates *found, int side, const takt_call_tree *tree,
                         const char *actor_class) {
    takt_buffer name = {0};
    takt_buffer_append_text(&name, "actor:");
    takt_append_frame_name(&name, actor_class ? actor_class : "");
    for (uint32_t root = takt_call_at(tree, 0)->first_callee; root;
         root = takt_call_at(tree, root)->next_sibling) {
        const takt_method *method = takt_method_at(tree, takt_call_at(tree, root)->method);
        if (!actor_class || strcmp(method->name, takt_buffer_text(&name)) == 0)
            charge(found, side, tree, root, NULL);
    }
    takt_buffer_free(&name);
}

static int likeliest_first(const void *a, const void *b) {
    const takt_suspect *left = a;
    const takt_suspect *right = b;
    int order = takt_descending(left->growth > left->noise, right->growth > right->noise);
    order = order ? order : (left->growth < right->growth) - (left->growth > right->growth);
    return order ? order : strcmp(left->method->name, right->method->name);
}

static void choose(takt_suspect *grown, size_t count, takt_suspects *out) {
    qsort(grown, count, sizeof *grown, likeliest_first);
    for (size_t i = 0; i < count && i < TAKT_MOST_SUSPECTS; i++)
        if (grown[i].growth > grown[i].noise || grown[0].growth <= grown[0].noise ||
            grown[i].growth > grown[0].growth)
            out->items[out->count++] = grown[i];
    if (grown[0].growth > grown[0].noise)
        return;
    /* When nothing is certain, a large method's noise can hide a small method that is new. The
     * last place goes to whichever stands out most from its own noise. */
    takt_suspect *last = &out->items[TAKT_MOST_SUSPECTS - 1];
    for (size_t i = TAKT_MOST_SUSPECTS; i < count; i++)
        if (grown[i].growth * last->noise > last->growth * grown[i].noise)
            *last = grown[i];
}

takt_error takt_find_suspects(const takt_profile *const profiles[2], const double divisors[2],
                              const char *actor_class, takt_suspects *out) {
    *out = (takt_suspects){0};
    candidates found = {0};
    takt_buffer grown = {0};
    for (int side = 0; side < 2; side++)
        charge_roots(&found, side, &profiles[side]->tree, actor_class);
    for (size_t i = 1; i < found.rows.size / sizeof(candidate); i++) {
        const candidate *row = (const candidate *)found.rows.data + i;
        takt_suspect suspect = {
            .method = row->method,
            .growth = (double)row->costs[1].bytecodes / divisors[1] -
                      (double)row->costs[0].bytecodes / divisors[0],
            .noise = takt_growth_noise(profiles, row->costs, divisors),
        };
        if (suspect.growth > 0)
            takt_buffer_append(&grown, &suspect, sizeof suspect);
    }
    if (grown.size)
        choose((takt_suspect *)grown.data, grown.size / sizeof(takt_suspect), out);
    bool failed = found.rows.failed || grown.failed;
    takt_text_numbering_free(&found.names);
    takt_buffer_free(&found.rows);
    takt_buffer_free(&grown);
    return failed ? takt_error_no_memory() : TAKT_OK;
}
