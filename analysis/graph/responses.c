#include "analysis/graph/responses.h"

#include <stdlib.h>

typedef struct matcher {
    const takt_timing *clock;
    const takt_node *nodes;
    uint32_t *serves; /* by turn: the innermost request that it works for, or 0 */
    bool *is_answered;
    bool (*visit)(void *context, const takt_response *response);
    void *context;
} matcher;

/* The turn that it carries on from. */
static uint32_t source_of(const takt_node *node) {
    return takt_node_goes_on(node) ? node->previous : node->cause;
}

static bool answer(matcher *match, uint32_t request, uint32_t last) {
    if (!request || match->is_answered[request])
        return true;
    match->is_answered[request] = true;
    const takt_timing *clock = match->clock;
    takt_response response = {.request = request};
    uint64_t now = clock->ends[last];
    for (uint32_t turn = last; turn >= request; turn = source_of(&match->nodes[turn])) {
        const takt_node *node = &match->nodes[turn];
        /* In real time a turn may begin before the one that sent to it has ended. */
        uint64_t running = takt_excess(now, takt_timing_start(clock, turn));
        uint64_t gap = takt_excess(now - running, clock->ends[source_of(node)]);
        now -= running + gap;
        response.running_ns += running;
        *(node->kind == TAKT_STEP_TIMER || node->follows_sleep ? &response.timers_ns
                                                               : &response.waiting_ns) += gap;
        response.cost += node->cost;
    }
    return match->visit(match->context, &response);
}

/* The request that `owner` made; or, if `owner` is 0, one made with a timeout, as an ask is. */
static uint32_t find_request(const matcher *match, uint32_t request, uint32_t owner) {
    uint32_t outermost = request;
    for (int depth = 0; request && depth < TAKT_DEEPEST_REQUEST; depth++) {
        uint32_t sending = match->nodes[request].cause;
        if (owner ? match->nodes[sending].owner == owner : match->nodes[sending].sets_timer)
            return request;
        outermost = request;
        request = match->serves[sending];
    }
    return owner ? 0 : outermost;
}

static bool match_turn(matcher *match, uint32_t turn) {
    const takt_node *node = &match->nodes[turn];
    uint32_t *serves = &match->serves[turn];
    *serves = node->kind == TAKT_STEP_THREAD ? 0 : match->serves[source_of(node)];
    if (node->kind == TAKT_STEP_MESSAGE && node->cause &&
        match->nodes[node->cause].owner != node->owner) {
        uint32_t request = find_request(match, *serves, node->owner);
        *serves = request ? match->serves[match->nodes[request].cause] : turn;
        if (!answer(match, request, node->cause))
            return false;
    }
    return !node->replies || answer(match, find_request(match, *serves, 0), turn);
}

takt_error takt_visit_responses(const takt_timing *clock,
                                bool (*visit)(void *context, const takt_response *response),
                                void *context) {
    size_t count = (size_t)clock->graph->turns + 1;
    matcher match = {clock,
                     clock->graph->nodes,
                     calloc(count, sizeof(uint32_t)),
                     calloc(count, sizeof(bool)),
                     visit,
                     context};
    bool ok = match.serves && match.is_answered;
    for (uint32_t turn = 1; ok && turn < count; turn++)
        ok = match_turn(&match, turn);
    free(match.serves);
    free(match.is_answered);
    return ok ? TAKT_OK : takt_error_no_memory();
}

typedef struct gathering {
    const takt_graph *graph;
    takt_numbering keys;
    takt_buffer *kinds;
    takt_buffer times; /* for each kind, a takt_buffer of uint64_t */
} gathering;

static bool gather(void *context, const takt_response *response) {
    gathering *all = context;
    const takt_node *node = &all->graph->nodes[response->request];
    const takt_member *member = &all->graph->members[node->owner];
    if (!member->is_programs)
        return true;
    uint32_t number = takt_numbering_add(&all->keys, (uint64_t)member->group << 32 | node->message);
    takt_buffer *times = number ? takt_array_at(&all->times, number - 1, sizeof *times) : NULL;
    takt_request_kind *kind = times ? takt_array_at(all->kinds, number - 1, sizeof *kind) : NULL;
    if (!kind)
        return false;
    kind->group = member->group;
    kind->message = node->message;
    kind->count++;
    kind->waiting_ns += response->waiting_ns;
    kind->running_ns += response->running_ns;
    kind->timers_ns += response->timers_ns;
    uint64_t whole = response->waiting_ns + response->running_ns + response->timers_ns;
    takt_buffer_append(times, &whole, sizeof whole);
    return !times->failed;
}

/* The least value that `percent` of them do not exceed, found a bit at a time, without sorting. */
static uint64_t percentile(const uint64_t *values, uint64_t count, unsigned percent) {
    uint64_t rank = (count * percent + 99) / 100, bits = 0, found = 0;
    for (uint64_t i = 0; i < count; i++)
        bits |= values[i];
    for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1) {
        uint64_t below = 0;
        for (uint64_t i = 0; (bits & bit) && i < count; i++)
            below += values[i] < (found | bit);
        found |= below < rank ? bits & bit : 0;
    }
    return found;
}

static int by_time(const void *a, const void *b) {
    const takt_request_kind *left = a;
    const takt_request_kind *right = b;
    return takt_descending(left->waiting_ns + left->running_ns + left->timers_ns,
                           right->waiting_ns + right->running_ns + right->timers_ns);
}

takt_error takt_list_requests(const takt_timing *clock, takt_buffer *kinds) {
    gathering all = {.graph = clock->graph, .kinds = kinds};
    takt_error error = takt_visit_responses(clock, gather, &all);
    for (size_t i = 0; i < all.times.size / sizeof(takt_buffer); i++) {
        takt_buffer *times = (takt_buffer *)all.times.data + i;
        if (!error) {
            takt_request_kind *kind = (takt_request_kind *)kinds->data + i;
            const uint64_t *values = (const uint64_t *)times->data;
            kind->p50_ns = percentile(values, kind->count, 50);
            kind->p90_ns = percentile(values, kind->count, 90);
            kind->p99_ns = percentile(values, kind->count, 99);
            kind->most_ns = percentile(values, kind->count, 100);
        }
        takt_buffer_free(times);
    }
    if (kinds->size)
        qsort(kinds->data, kinds->size / sizeof(takt_request_kind), sizeof(takt_request_kind),
              by_time);
    takt_buffer_free(&all.times);
    takt_numbering_free(&all.keys);
    return error;
}
