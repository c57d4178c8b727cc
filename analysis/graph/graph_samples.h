/* Lays a profile over an execution graph. `profile` is the graph's own trace, or a replay of it.
 *
 * A sample of a serial run names its turn. Exact counts and the samples of a parallel run name only
 * their root, so each is shared out over that root's turns by their cost. */
#ifndef TAKT_ANALYSIS_GRAPH_GRAPH_SAMPLES_H
#define TAKT_ANALYSIS_GRAPH_GRAPH_SAMPLES_H

#include "analysis/graph/graph.h"

/* Fills and finishes `tree`, which starts zeroed, with the stacks of the turns that are chosen. */
takt_error takt_profile_of_turns(const takt_graph *graph, const takt_trace_reader *profile,
                                 const bool *is_chosen, takt_call_tree *tree);

/* The program's method that costs most, with the library code that it calls; a library's if the
 * tree has none of the program's. NULL if it is empty. */
const takt_method *takt_hottest_method(const takt_call_tree *tree, uint64_t *bytecodes);

/* Sets, for each owner from 0, the share of its cost that is spent in the methods that match `glob`
 * and in their callees. It is an error if no sample has one. */
takt_error takt_method_shares(const takt_graph *graph, const takt_trace_reader *profile,
                              const char *glob, double *shares);

#endif
