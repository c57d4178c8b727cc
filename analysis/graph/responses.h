/* How long requests take to be answered. A message is a request if, through any chain of turns,
 * it leads to a message back to its sender, or to the reply to an ask.
 *
 * Memory: the caller frees the buffer. */
#ifndef TAKT_ANALYSIS_GRAPH_RESPONSES_H
#define TAKT_ANALYSIS_GRAPH_RESPONSES_H

#include "analysis/graph/timing.h"

/* The three times add up to the time from sending the request to sending its answer. */
typedef struct takt_response {
    uint32_t request; /* the turn that received it */
    uint64_t waiting_ns, running_ns, timers_ns;
    uint64_t cost; /* of the chain */
} takt_response;

/* Calls `visit` for each, in the order of the answers. It returns false when memory runs out. */
takt_error takt_visit_responses(const takt_timing *clock,
                                bool (*visit)(void *context, const takt_response *response),
                                void *context);

/* The requests of one class to the actors of one class. */
typedef struct takt_request_kind {
    uint32_t group;
    takt_name message;
    uint64_t count;
    uint64_t waiting_ns, running_ns, timers_ns; /* sums */
    uint64_t p50_ns, p90_ns, p99_ns, most_ns;
} takt_request_kind;

/* Appends the kinds of request that the program's actors answer, by falling total time. */
takt_error takt_list_requests(const takt_timing *clock, takt_buffer *kinds);

#endif
