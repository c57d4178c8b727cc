/* Finds a class's accesses of volatile fields. Which of another class's fields are volatile is
 * something that only the plan can say. */
#ifndef TAKT_TRANSFORM_VOLATILES_H
#define TAKT_TRANSFORM_VOLATILES_H

#include "transform/code.h"
#include "transform/rewrite.h"

typedef struct takt_volatiles takt_volatiles;

/* Tells the plan of each volatile field that the class declares. */
void takt_volatiles_declare(const takt_class_file *file, const takt_plan *plan);

/* NULL if the class refers to no volatile field, or if memory runs out, which sets `*failed`. */
const takt_volatiles *takt_volatiles_find(const takt_class_file *file, const takt_plan *plan,
                                          takt_arena *arena, bool *failed);

/* Whether rows of `kind` apply to the instruction at `pc`, which must be whole. */
bool takt_volatiles_hooked_at(const takt_volatiles *volatiles, const takt_code *code,
                              takt_hook_kind kind, uint32_t pc);

/* Whether they apply anywhere in `code`, which need not be decoded. */
bool takt_volatiles_hooked_in(const takt_volatiles *volatiles, const takt_code *code,
                              takt_hook_kind kind);

#endif
