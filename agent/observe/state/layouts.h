/* Where each known collection keeps its elements.
 *
 * A *recipe* is a list of moves, each on a field of the object. A move whose field the class lacks
 * is left out, and `a|b` is the first that it has, so one recipe serves several versions.
 *
 *     f        go on in f: a node, a collection, or an array of them
 *     <f       the same, backwards
 *     =f       f is an element
 *     ?f       likewise, unless it is null
 *     k>v      k and v are an entry
 *     *f       f is an array of elements, or of as many levels of arrays as it is declared with
 *     *f:n     its first n are
 *     *f:a:b   those from a up to b are, around the end if need be
 *     ~f       f is an array of nodes, nulls and elements
 *     %f       the same, with keys and values side by side
 *     #f       the object is a Vector of Scala 2.12, whose deepest level is f
 *     @f       f is the size */
#ifndef TAKT_AGENT_OBSERVE_STATE_LAYOUTS_H
#define TAKT_AGENT_OBSERVE_STATE_LAYOUTS_H

#include "agent/observe/state/collections.h"

typedef struct takt_layout {
    const char *class_glob;
    takt_collection_style style;
    const char *label; /* NULL for the class's own name */
    const char *recipe;
} takt_layout;

/* The row for a class of that very name, or NULL. */
const takt_layout *takt_layout_of(const char *class_name);

#endif
