/* A recording that does not profile reads the clock only as a turn begins. A turn's end then shows
 * where something followed it at once: its owner's next turn, if that was waiting, or the turn of
 * an idle receiver. Other turns get the mean of their kind. */
#ifndef TAKT_ANALYSIS_GRAPH_DURATIONS_H
#define TAKT_ANALYSIS_GRAPH_DURATIONS_H

#include "analysis/graph/graph.h"

takt_error takt_guess_durations(takt_graph *graph);

#endif
