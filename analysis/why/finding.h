/* A hypothesis that held: why the run is slow, where, and when.
 *
 * Memory: names are borrowed from the graph. takt_findings_free ends the rest. */
#ifndef TAKT_ANALYSIS_WHY_FINDING_H
#define TAKT_ANALYSIS_WHY_FINDING_H

#include "analysis/graph/graph.h"

/* Of two findings that matter equally, the earlier here explains more. */
typedef enum takt_hypothesis {
    TAKT_STARVED_DISPATCHER,
    TAKT_BLOCKING,
    TAKT_CHATTY_PAIR,
    TAKT_UNEVEN_ROUTER,
    TAKT_BACKLOG,
    TAKT_SERIAL_ACTOR,
    TAKT_LOW_PARALLELISM,
    TAKT_HYPOTHESIS_COUNT,
} takt_hypothesis;

typedef struct takt_finding {
    takt_hypothesis hypothesis;
    double share;         /* of the critical path, or for a wait of the run's length */
    double importance;    /* of the run's length, waits included */
    takt_buffer evidence; /* sentences, one a line, with a terminator */

    uint32_t owner;
    bool is_about_class; /* all of the owner's class are at fault, and it most of all */
    takt_name message;
    uint32_t first_turn, last_turn; /* nine tenths of the trouble lie between them */
    uint64_t cost;                  /* the bytecodes of the turns at fault */

    /* From a profile; `method` is empty if that says nothing. */
    takt_buffer method, file; /* with terminators */
    uint32_t line;
    double method_share; /* of `cost` */
    uint64_t samples;    /* that those rest on; UINT64_MAX if they were counted */
    bool is_at_wait;     /* the line is where they wait, and the share is of that time */
} takt_finding;

typedef struct takt_findings {
    takt_finding items[TAKT_HYPOTHESIS_COUNT]; /* most important first */
    size_t count;
} takt_findings;

const char *takt_hypothesis_name(takt_hypothesis hypothesis);
const char *takt_hypothesis_advice(takt_hypothesis hypothesis);

/* Whether the turn is one of those at fault. */
bool takt_finding_covers(const takt_finding *finding, const takt_graph *graph, uint32_t turn);

/* Names the method from `profile`, unless the one that it has rests on more samples. */
takt_error takt_finding_name_method(takt_finding *finding, const takt_graph *graph,
                                    const takt_trace_reader *profile);

/* Names the place where they wait, from a site as a detail has it. */
void takt_finding_name_wait(takt_finding *finding, const char *site, double share);

void takt_findings_free(takt_findings *findings);

#endif
