/* The rows of a hook set that concern one class, and of those the ones that concern one method.
 *
 * Memory: borrows the class and an arena; takt_selection_free releases the rest. */
#ifndef TAKT_TRANSFORM_SELECTION_H
#define TAKT_TRANSFORM_SELECTION_H

#include "transform/accesses.h"
#include "transform/hook_set.h"

typedef struct takt_selected {
    const takt_row *row;
    /* For the call kinds, a flag for each index of the pool. */
    const bool *calls;
    /* For the kinds on accesses. */
    const takt_accesses *accesses;
    bool applied;
} takt_selected;

typedef struct takt_selection {
    const takt_class_file *file;
    takt_arena *arena;
    /* In table order. */
    takt_selected *rows;
    size_t count;
    /* Listed when first needed. */
    takt_callees callees;
    const takt_accesses *accesses;
    bool has_sought_accesses;
    /* Failed if memory ran out in any function here. */
    takt_buffer scratch;
} takt_selection;

typedef struct takt_method_rows {
    takt_selected **rows;
    size_t count;
} takt_method_rows;

void takt_selection_begin(takt_selection *selection, const takt_class_file *file,
                          const takt_plan *plan, takt_arena *arena);
void takt_selection_free(takt_selection *selection);

/* A flag for each index of the pool, or NULL if the class calls nothing that matches. */
const bool *takt_selection_callees(takt_selection *selection, const takt_member_glob *glob);

/* The rows that would insert something into `code`. `out->rows` has room for all the class's. */
void takt_selection_narrow(takt_selection *selection, const takt_code *code, takt_method_rows *out);

#endif
