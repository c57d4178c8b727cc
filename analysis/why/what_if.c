#include "analysis/why/what_if.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/graph/graph_samples.h"
#include "analysis/graph/simulation.h"
#include "base/quantity.h"

const char TAKT_WHAT_IF_ASSUMES[] =
    "The same messages are sent, and each actor keeps its order; a pool takes them in rotation.\n"
    "Every bytecode takes as long, a turn sends at its end, and timers and sleeps last as they "
    "did.\n"
    "There are threads for all, and cores do not slow each other. Start-up and shutdown are left "
    "out.";

typedef enum change_kind {
    FASTER,
    POOL,
    CORES
} change_kind;

typedef struct change {
    change_kind kind;
    const char *subject;
    double amount;
} change;

static bool read_amount(const char *text, change *out) {
    uint64_t whole = 0;
    char *end = NULL;
    if (out->kind == FASTER && text[strspn(text, "0123456789.")] == 0)
        out->amount = strtod(text, &end);
    else if (takt_parse_integer(text, &whole))
        out->amount = (double)whole;
    return (!end || !*end) && out->amount * TAKT_MOST_COPIES >= 1 &&
           out->amount <= TAKT_MOST_COPIES;
}

/* Cuts `text` into pieces. */
static bool read_change(char *text, change *out) {
    static const char *const KINDS[] = {"faster=", "pool=", "cores="};
    for (size_t kind = 0; kind < TAKT_COUNT(KINDS); kind++) {
        if (strncmp(text, KINDS[kind], strlen(KINDS[kind])) != 0)
            continue;
        char *rest = text + strlen(KINDS[kind]);
        *out = (change){(change_kind)kind, rest, 0};
        if (kind == CORES)
            return read_amount(rest, out);
        char *colon = strrchr(rest, ':');
        if (colon)
            *colon = 0;
        return *rest && read_amount(colon ? colon + 1 : kind == FASTER ? "2" : "", out);
    }
    return false;
}

static takt_error read_changes(const char *text, takt_arena *arena, takt_buffer *changes) {
    char *rest = takt_arena_text(arena, text, strlen(text));
    changes->failed |= !rest;
    for (char *piece; (piece = strsep(&rest, ","));) {
        change read;
        if (!read_change(piece + strspn(piece, " "), &read))
            return takt_error_new("--what-if takes faster=METHOD[:TIMES], pool=ACTOR:N or cores=N, "
                                  "with numbers up to 100000, not '%s'",
                                  text);
        takt_buffer_append(changes, &read, sizeof read);
    }
    return changes->failed ? takt_error_no_memory() : TAKT_OK;
}

takt_error takt_what_if_check(const char *changes, bool *names_a_method) {
    takt_arena arena = {0};
    takt_buffer list = {0};
    takt_error error = read_changes(changes, &arena, &list);
    for (size_t i = 0; i < list.size / sizeof(change); i++)
        *names_a_method |= ((const change *)list.data)[i].kind == FASTER;
    takt_buffer_free(&list);
    takt_arena_free(&arena);
    return error;
}

static takt_error speed_up(const takt_graph *graph, change faster, double *savings,
                           takt_arena *arena) {
    if (!graph->run->options.profile)
        return takt_error_new("faster= needs a profile; give the program's command after --");
    double *shares = takt_arena_alloc(arena, (size_t)graph->owners + 1, sizeof *shares);
    takt_error error =
        shares ? takt_method_shares(graph, graph->history.reader, faster.subject, shares)
               : takt_error_no_memory();
    for (uint32_t owner = 0; shares && !error && owner <= graph->owners; owner++) {
        savings[owner] += shares[owner] * (1 - 1 / faster.amount);
        savings[owner] = savings[owner] < 1 ? savings[owner] : 1;
    }
    return error;
}

static takt_error make_pool(const takt_graph *graph, change pool, uint32_t *sizes,
                            takt_arena *arena) {
    bool *matches = takt_arena_alloc(arena, (size_t)graph->owners + 1, sizeof *matches);
    takt_error error = matches ? takt_history_match(&graph->history, pool.subject, matches)
                               : takt_error_no_memory();
    for (uint32_t owner = 1; matches && owner <= graph->owners; owner++)
        if (matches[owner])
            sizes[owner] = (uint32_t)pool.amount;
    return error;
}

takt_error takt_predict(const takt_graph *graph, uint32_t cores, takt_prediction *prediction) {
    takt_arena arena = {0};
    takt_buffer list = {0};
    double *savings = takt_arena_alloc(&arena, (size_t)graph->owners + 1, sizeof *savings);
    uint32_t *sizes = takt_arena_alloc(&arena, (size_t)graph->owners + 1, sizeof *sizes);
    takt_machine changed = {cores, savings, sizes};
    takt_error error = savings && sizes ? read_changes(prediction->changes, &arena, &list)
                                        : takt_error_no_memory();
    for (size_t i = 0; savings && sizes && !error && i < list.size / sizeof(change); i++) {
        change next = ((const change *)list.data)[i];
        if (next.kind == FASTER)
            error = speed_up(graph, next, savings, &arena);
        else if (next.kind == POOL)
            error = make_pool(graph, next, sizes, &arena);
        else
            changed.cores = (uint32_t)next.amount;
    }
    if (!error)
        error = takt_simulate(graph, &(takt_machine){.cores = cores}, &prediction->before_ns);
    if (!error)
        error = takt_simulate(graph, &changed, &prediction->after_ns);
    takt_buffer_free(&list);
    takt_arena_free(&arena);
    return error;
}
