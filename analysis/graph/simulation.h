/* Runs the program's own part of a graph on a number of cores. Each turn begins once its cause and
 * its owner's turn before have ended, and the one that has been ready longest gets the next core.
 */
#ifndef TAKT_ANALYSIS_GRAPH_SIMULATION_H
#define TAKT_ANALYSIS_GRAPH_SIMULATION_H

#include "analysis/graph/timing.h"

/* The arrays are by owner, from 0, and either may be NULL. */
typedef struct takt_machine {
    uint32_t cores;
    const double *savings;     /* the share of each turn's cost that goes away */
    const uint32_t *pool_size; /* above 1, its messages go round-robin to that many copies */
} takt_machine;

takt_error takt_simulate(const takt_graph *graph, const takt_machine *machine, uint64_t *length_ns);

#endif
