#include "analysis/graph/simulation.h"

#include <stdlib.h>

typedef struct entry {
    uint64_t time;
    uint32_t turn;
} entry;

typedef struct task {
    uint64_t ready;
    uint32_t first_caused, next_caused; /* a list of the turns that it caused */
    uint32_t next;                      /* of its owner, or of that copy of it */
    uint32_t awaited;                   /* how many of its predecessors have not run */
} task;

/* The copies of one actor. */
typedef struct pool {
    uint32_t *last_turns;
    uint32_t current;
} pool;

static bool is_before(entry a, entry b) {
    return a.time != b.time ? a.time < b.time : a.turn < b.turn;
}

static void push(takt_buffer *heap, entry added) {
    if (!takt_buffer_extend(heap, sizeof added))
        return;
    entry *entries = (entry *)heap->data;
    size_t at = heap->size / sizeof added - 1;
    for (; at && is_before(added, entries[(at - 1) / 2]); at = (at - 1) / 2)
        entries[at] = entries[(at - 1) / 2];
    entries[at] = added;
}

static entry pop(takt_buffer *heap) {
    entry *entries = (entry *)heap->data;
    size_t count = (heap->size -= sizeof(entry)) / sizeof(entry), at = 0;
    entry first = entries[0], moved = entries[count];
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_before(entries[child + 1], entries[child]);
        if (!is_before(entries[child], moved))
            break;
        entries[at] = entries[child];
    }
    entries[at] = moved;
    return first;
}

static bool follow_copy(pool *copies, uint32_t size, const takt_node *node, uint32_t turn,
                        takt_arena *arena, uint32_t *previous) {
    if (!copies->last_turns && !(copies->last_turns = takt_arena_alloc(arena, size, sizeof turn)))
        return false;
    if (node->kind == TAKT_STEP_MESSAGE)
        copies->current = (copies->current + 1) % size;
    *previous = copies->last_turns[copies->current];
    copies->last_turns[copies->current] = turn;
    return true;
}

static bool link_tasks(const takt_graph *graph, const takt_machine *machine, task *tasks) {
    takt_arena arena = {0};
    pool *pools = takt_arena_alloc(&arena, (size_t)graph->owners + 1, sizeof *pools);
    bool ok = pools != NULL;
    for (uint32_t turn = graph->first_own; ok && turn <= graph->last_own; turn++) {
        const takt_node *node = &graph->nodes[turn];
        uint32_t previous = node->previous;
        uint32_t size = machine->pool_size ? machine->pool_size[node->owner] : 0;
        if (size > 1)
            ok = follow_copy(&pools[node->owner], size, node, turn, &arena, &previous);
        if (previous >= graph->first_own) {
            tasks[previous].next = turn;
            tasks[turn].awaited++;
        }
        if (node->cause >= graph->first_own) {
            tasks[turn].next_caused = tasks[node->cause].first_caused;
            tasks[node->cause].first_caused = turn;
            tasks[turn].awaited++;
        }
    }
    takt_arena_free(&arena);
    return ok;
}

typedef struct simulation {
    const takt_graph *graph;
    takt_scale scale;
    task *tasks;
    takt_buffer ready, cores; /* heaps; a core's time is when it is free */
} simulation;

static void make_ready(simulation *run, uint32_t turn) {
    push(&run->ready,
         (entry){run->tasks[turn].ready + takt_delay(run->graph, run->scale, turn), turn});
}

static void release(simulation *run, uint32_t turn, uint64_t time) {
    task *later = &run->tasks[turn];
    later->ready += takt_excess(time, later->ready);
    if (--later->awaited == 0)
        make_ready(run, turn);
}

takt_error takt_simulate(const takt_graph *graph, const takt_machine *machine,
                         uint64_t *length_ns) {
    simulation run = {
        .graph = graph,
        .scale = {takt_graph_unit(graph), .is_own_part = true, .is_model = true, .has_waits = true},
        .tasks = calloc((size_t)graph->turns + 1, sizeof(task))};
    bool ok = run.tasks && link_tasks(graph, machine, run.tasks);
    for (uint32_t turn = graph->first_own; ok && turn <= graph->last_own; turn++)
        if (!run.tasks[turn].awaited)
            make_ready(&run, turn);
    for (uint32_t core = 0; core < machine->cores; core++)
        push(&run.cores, (entry){0});
    *length_ns = 0;
    while (ok && run.ready.size && run.cores.size) {
        entry next = pop(&run.ready);
        const takt_node *node = &graph->nodes[next.turn];
        double saving = machine->savings ? machine->savings[node->owner] * (double)node->cost : 0;
        uint64_t end = next.time + takt_excess(pop(&run.cores).time, next.time) +
                       takt_weight(graph, run.scale, next.turn) - (uint64_t)(int64_t)saving;
        push(&run.cores, (entry){.time = end});
        *length_ns += takt_excess(end, *length_ns);
        const task *done = &run.tasks[next.turn];
        if (done->next)
            release(&run, done->next, end);
        for (uint32_t caused = done->first_caused; caused; caused = run.tasks[caused].next_caused)
            release(&run, caused, end);
    }
    ok = ok && !run.ready.failed && !run.cores.failed;
    free(run.tasks);
    takt_buffer_free(&run.ready);
    takt_buffer_free(&run.cores);
    return ok ? TAKT_OK : takt_error_no_memory();
}
