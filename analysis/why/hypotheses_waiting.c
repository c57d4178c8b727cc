/* The hypotheses about time that no bytecode accounts for. */
#include "analysis/why/hypotheses.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/common/output.h"

#define LEAST_BLOCKED 0.25
#define LEAST_STARVED 0.5
#define NEARLY_ONE 0.9

enum {
    SHORTEST_STARVATION_NS = 5000000
};

/* On the trace's own clock: a model would have a thread for everyone. */
typedef struct occupancy {
    takt_curve ready, running, blocked;
} occupancy;

/* The owner of the most blocked class that is blocked most. */
static bool find_blocker(const takt_survey *survey, uint32_t *blocker) {
    const takt_graph *graph = survey->graph;
    double *sums = calloc((size_t)takt_text_numbering_count(&graph->groups) + 1, sizeof *sums);
    if (!sums)
        return false;
    for (uint32_t owner = 0; owner <= graph->owners; owner++)
        sums[graph->members[owner].group] += survey->loads[owner].blocked_ns;
    *blocker = 0;
    for (uint32_t owner = 1; owner <= graph->owners; owner++) {
        uint32_t group = graph->members[owner].group, best = graph->members[*blocker].group;
        if (group == best ? survey->loads[owner].blocked_ns > survey->loads[*blocker].blocked_ns
                          : sums[group] > sums[best])
            *blocker = owner;
    }
    free(sums);
    return true;
}

static int by_turn(const void *turn, const void *wait) {
    uint32_t left = *(const uint32_t *)turn, right = ((const takt_wait *)wait)->turn;
    return (left > right) - (left < right);
}

/* Names the site at which the finding's class is blocked longest. */
static bool find_wait(const takt_survey *survey, takt_finding *finding) {
    const takt_graph *graph = survey->graph;
    if (!graph->waits.size)
        return true;
    double *sums = calloc((size_t)takt_text_numbering_count(&graph->sites) + 1, sizeof *sums);
    double whole = 0;
    uint32_t longest = 0;
    for (uint32_t turn = graph->first_own; sums && turn <= graph->last_own; turn++) {
        double length = (double)takt_survey_blocked_ns(survey, turn);
        if (length <= 0 || !takt_finding_covers(finding, graph, turn))
            continue;
        const takt_wait *wait = bsearch(&graph->nodes[turn].previous, graph->waits.data,
                                        graph->waits.size / sizeof *wait, sizeof *wait, by_turn);
        whole += length;
        if (wait && (sums[wait->site] += length) > sums[longest])
            longest = wait->site;
    }
    if (longest)
        takt_finding_name_wait(finding,
                               (const char *)takt_text_numbering_at(&graph->sites, longest).data,
                               sums[longest] / whole);
    bool had_room = sums != NULL;
    free(sums);
    return had_room;
}

static bool test_blocking(const takt_survey *survey, uint32_t blocker, takt_findings *findings) {
    const takt_graph *graph = survey->graph;
    takt_curve *blocked = takt_curve_new(survey->from_ns, survey->to_ns);
    if (!blocked)
        return false;
    uint64_t waits = 0, total_ns = 0, sleeps = 0;
    for (uint32_t turn = graph->first_own; turn <= graph->last_own; turn++) {
        uint64_t length = takt_survey_blocked_ns(survey, turn);
        if (!length || takt_graph_group(graph, turn) != graph->members[blocker].group)
            continue;
        uint64_t end = takt_timing_start(&survey->clock, turn);
        takt_curve_add(blocked, end - length, end);
        waits++;
        total_ns += length;
        sleeps += graph->nodes[turn].follows_sleep;
    }
    takt_curve_finish(blocked);
    double share = takt_curve_mean(blocked, 1);
    free(blocked);
    if (!waits || share < LEAST_BLOCKED)
        return true;
    takt_finding *finding = takt_findings_add(findings, TAKT_BLOCKING, blocker, share);
    finding->is_about_class = true;
    takt_buffer_printf(&finding->evidence,
                       "%s %s time%s in the middle of a turn, %s, for %s in all.",
                       blocker ? "Actors of its class wait" : "Tasks wait",
                       takt_grouped(waits).text, takt_plural(waits),
                       2 * sleeps > waits ? "asleep or for something outside" : "for other turns",
                       takt_rounded_time(total_ns).text);
    return find_wait(survey, finding);
}

/* When nothing but a thread was missing for the turn to run; its start if that is unknown. */
static uint64_t ready_ns(const takt_graph *graph, const takt_node *node) {
    /* Under a seed, only what a router held until it had started comes from nobody. */
    bool is_known = node->cause || (node->previous && !graph->has_real_time);
    if (!is_known || (node->kind != TAKT_STEP_MESSAGE && node->kind != TAKT_STEP_TASK))
        return node->time_ns;
    uint64_t sent = takt_node_end_ns(&graph->nodes[node->cause]);
    return sent + takt_excess(takt_node_end_ns(&graph->nodes[node->previous]), sent);
}

static void measure(const takt_graph *graph, occupancy *threads) {
    takt_curve *curves[] = {&threads->ready, &threads->running, &threads->blocked};
    uint64_t from = graph->nodes[graph->first_own].time_ns;
    for (size_t i = 0; i < TAKT_COUNT(curves); i++) {
        curves[i]->from = from;
        curves[i]->to = from + takt_excess(takt_node_end_ns(&graph->nodes[graph->last_own]), from);
    }
    for (uint32_t turn = graph->first_own; turn <= graph->last_own; turn++) {
        const takt_node *node = &graph->nodes[turn];
        const takt_node *before = &graph->nodes[node->previous];
        takt_curve_add(&threads->ready, ready_ns(graph, node), node->time_ns);
        takt_curve_add(&threads->running, node->time_ns, takt_node_end_ns(node));
        if (node->is_programs && node->kind == TAKT_STEP_RESUME &&
            before->ending == TAKT_ENDING_BLOCKED)
            takt_curve_add(&threads->blocked, takt_node_end_ns(before), node->time_ns);
    }
    for (size_t i = 0; i < TAKT_COUNT(curves); i++)
        takt_curve_finish(curves[i]);
}

/* Under a seed computing takes no time, so only blocked threads can keep others waiting. */
static bool is_starved(const takt_graph *graph, const occupancy *threads, size_t slot) {
    return threads->ready.levels[slot] >= NEARLY_ONE &&
           (graph->has_real_time ? threads->running.levels[slot] <= graph->cores - NEARLY_ONE
                                 : threads->blocked.levels[slot] >= NEARLY_ONE);
}

static bool judge_starvation(const takt_survey *survey, const occupancy *threads, uint32_t blocker,
                             takt_findings *findings) {
    const takt_graph *graph = survey->graph;
    double slots = 0, ready = 0, running = 0, blocked = 0;
    for (size_t slot = 0; slot < TAKT_CURVE_SLOTS; slot++) {
        if (!is_starved(graph, threads, slot))
            continue;
        slots++;
        ready += threads->ready.levels[slot];
        running += threads->running.levels[slot];
        blocked += threads->blocked.levels[slot];
    }
    double share = slots / TAKT_CURVE_SLOTS;
    if (share < LEAST_STARVED || threads->ready.to - threads->ready.from < SHORTEST_STARVATION_NS)
        return true;
    uint32_t holder = blocker;
    for (uint32_t owner = 0; blocked < running && owner <= graph->owners; owner++)
        if (survey->loads[owner].work > survey->loads[holder].work &&
            graph->members[owner].group != TAKT_GROUP_THREADS)
            holder = owner;
    /* It explains why the blocking hurts, so it goes first. */
    double least = findings->count ? findings->items[0].importance : 0;
    takt_finding *finding = takt_findings_add(findings, TAKT_STARVED_DISPATCHER, holder, share);
    finding->importance = fmax(share, least);
    finding->is_about_class = true;
    takt_buffer_printf(
        &finding->evidence,
        "On average %.1f actors or tasks have work and no thread, while %.1f threads "
        "are blocked and %.1f run.\nIts class holds the threads longest.",
        ready / slots, blocked / slots, running / slots);
    return blocked < running || find_wait(survey, finding);
}

bool takt_test_waiting(const takt_survey *survey, takt_findings *findings) {
    uint32_t blocker = 0;
    occupancy *threads = calloc(1, sizeof *threads);
    bool ok = threads && find_blocker(survey, &blocker) && test_blocking(survey, blocker, findings);
    if (ok && survey->graph->turns) {
        measure(survey->graph, threads);
        ok = judge_starvation(survey, threads, blocker, findings);
    }
    free(threads);
    return ok;
}
