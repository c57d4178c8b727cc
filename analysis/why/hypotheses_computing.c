/* The hypotheses about which computing decides a run's length. A seed's order of messages can
 * lengthen the critical path, so each also needs evidence that no order would change. */
#include "analysis/why/hypotheses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/common/output.h"

#define LEAST_ALONE 0.25
#define LEAST_ALONE_OF_THREADS 0.5
#define LEAST_SHARE 0.35
#define LEAST_LEAD 1.5 /* over the busiest of its peers */
#define LEAST_PARALLELISM 1.5
#define MOSTLY 0.8

enum {
    /* A thread may spend this much on initialising classes that it is the first to use. */
    INITIALISING_BYTECODES = 20000000,
    DEEP_MAILBOX = 32,
    FEWEST_CHATS = 200,
    SMALL_TURN_BYTECODES = 2500,
    SMALL_TURN_NS = 30000,
};

typedef struct inbox {
    uint32_t main_sender, from_main_sender, senders;
    double peak_depth, mean_wait_ns;
} inbox;

/* Actors of one class and parent that are numbered, or get the same messages. */
typedef struct peers {
    uint32_t count;
    double work, messages, most_of_others;
} peers;

static double span_share(const takt_survey *survey, double weight) {
    return weight / (double)survey->model.span;
}

static bool read_inbox(const takt_survey *survey, uint32_t owner, inbox *out) {
    const takt_graph *graph = survey->graph;
    uint32_t *counts = calloc((size_t)graph->owners + 1, sizeof *counts);
    takt_curve *depth = takt_curve_new(survey->from_ns, survey->to_ns);
    bool ok = counts && depth;
    *out = (inbox){0};
    for (uint32_t turn = graph->first_own; ok && turn <= graph->last_own; turn++) {
        const takt_node *node = &graph->nodes[turn];
        if (node->owner != owner || node->kind != TAKT_STEP_MESSAGE)
            continue;
        uint32_t sender = graph->nodes[node->cause].owner;
        out->senders += !counts[sender];
        if (++counts[sender] > out->from_main_sender) {
            out->main_sender = sender;
            out->from_main_sender = counts[sender];
        }
        uint64_t start = takt_timing_start(&survey->clock, turn);
        uint64_t wait = takt_timing_wait(&survey->clock, turn);
        takt_curve_add(depth, start - wait, start);
        out->mean_wait_ns += (double)wait / survey->loads[owner].messages;
    }
    if (ok) {
        takt_curve_finish(depth);
        out->peak_depth = takt_curve_peak(depth);
    }
    free(counts);
    free(depth);
    return ok;
}

static size_t parent_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) : 0;
}

/* Whether two names differ only in a number, or are both the library's `$a`, `$b` and so on. */
static bool are_numbered_alike(const char *a, const char *b) {
    size_t stem = strcspn(a, "$0123456789");
    return a[stem] && stem == strcspn(b, "$0123456789") && strncmp(a, b, stem) == 0;
}

static bool are_peers(const takt_survey *survey, uint32_t busy, uint32_t other) {
    const takt_graph *graph = survey->graph;
    if (graph->members[busy].group != graph->members[other].group)
        return false;
    const char *path = takt_graph_path(graph, busy);
    const char *other_path = takt_graph_path(graph, other);
    size_t parent = parent_length(path);
    if (parent != parent_length(other_path) || strncmp(path, other_path, parent) != 0)
        return false;
    const takt_node *hottest = &graph->nodes[survey->loads[busy].hottest];
    const takt_node *others = &graph->nodes[survey->loads[other].hottest];
    uint32_t sender = graph->nodes[hottest->cause].owner;
    /* Typed actors of many kinds may have one class, and then only their names tell. */
    bool class_tells = graph->members[sender].group != graph->members[busy].group;
    if (are_numbered_alike(path + parent, other_path + parent))
        return sender != other && graph->nodes[others->cause].owner != busy; /* no pipeline */
    return class_tells && hottest->message == others->message &&
           takt_graph_group(graph, hottest->cause) == takt_graph_group(graph, others->cause);
}

static peers peers_of(const takt_survey *survey, uint32_t owner) {
    peers found = {0};
    for (uint32_t other = 1; other <= survey->graph->owners; other++) {
        if (other != owner && !are_peers(survey, owner, other))
            continue;
        found.count++;
        found.work += survey->loads[other].work;
        found.messages += survey->loads[other].messages;
        if (other != owner)
            found.most_of_others = fmax(found.most_of_others, survey->loads[other].work);
    }
    return found;
}

static bool test_chatty_pair(const takt_survey *survey, uint32_t owner, const inbox *mail,
                             takt_findings *findings) {
    const takt_graph *graph = survey->graph;
    uint32_t partner = mail->main_sender;
    if (!owner || partner == owner || survey->model.scale.unit == TAKT_UNIT_TURNS)
        return false;
    double messages = 0, work = 0;
    for (uint32_t turn = graph->first_own; turn <= graph->last_own; turn++) {
        const takt_node *node = &graph->nodes[turn];
        uint32_t sender = graph->nodes[node->cause].owner;
        if (node->kind == TAKT_STEP_MESSAGE && ((node->owner == owner && sender == partner) ||
                                                (node->owner == partner && sender == owner))) {
            messages++;
            work += (double)takt_weight(graph, survey->model.scale, turn);
        }
    }
    bool is_time = survey->model.scale.unit == TAKT_UNIT_NANOSECONDS;
    double share =
        span_share(survey, survey->loads[owner].critical + survey->loads[partner].critical);
    if (messages < FEWEST_CHATS || messages < LEAST_SHARE * (double)survey->messages ||
        work > messages * (is_time ? SMALL_TURN_NS : SMALL_TURN_BYTECODES) ||
        span_share(survey, work) < LEAST_SHARE)
        return false;
    takt_buffer_printf(&takt_findings_add(findings, TAKT_CHATTY_PAIR, owner, share)->evidence,
                       "It and %s exchange %s messages, %.0f%% of all, which cost only %.0f %s "
                       "each.",
                       takt_graph_path(graph, partner), takt_grouped((uint64_t)messages).text,
                       takt_percent(messages, survey->messages),
                       work / messages - (is_time ? 0 : TAKT_DELIVERY_NS),
                       takt_unit_name(survey->model.scale.unit));
    return true;
}

/* How much such a worker does depends on the order of turns alone. */
static bool pulls_work(const takt_load *load) {
    return load->pulled > load->messages / 2;
}

static bool may_be_initialising(const takt_survey *survey, uint32_t owner) {
    return owner && !survey->graph->members[owner].is_programs &&
           survey->loads[owner].work < INITIALISING_BYTECODES;
}

static bool test_uneven_router(const takt_survey *survey, uint32_t owner, takt_findings *findings) {
    const takt_load *load = &survey->loads[owner];
    /* Streams are numbered actors of one class, whatever each does. */
    if (!owner || strstr(takt_graph_path(survey->graph, owner), "/Materializers/") ||
        span_share(survey, load->work) < LEAST_SHARE)
        return false;
    peers pool = peers_of(survey, owner);
    double least = pool.count == 2 ? 1.4 : 1.7;
    double excess = load->work * pool.count / pool.work;
    /* Real times also differ by who had a core, and workers that ask for work are paced by it. */
    bool is_doubtful = survey->model.scale.unit == TAKT_UNIT_NANOSECONDS &&
                       load->messages * pool.count < least * pool.messages && excess < 2 * least;
    if (pool.count < 2 || excess < least || is_doubtful || pulls_work(load))
        return false;
    takt_finding *finding =
        takt_findings_add(findings, TAKT_UNEVEN_ROUTER, owner, span_share(survey, load->work));
    takt_buffer_printf(&finding->evidence,
                       "Of %u actors like it, it does %.0f%% of the work and gets %u of %.0f "
                       "messages; an even share is %.0f%%.",
                       pool.count, 100 * load->work / pool.work, load->messages, pool.messages,
                       100.0 / pool.count);
    return true;
}

static bool runs_alone(const takt_survey *survey, uint32_t owner) {
    const takt_load *load = &survey->loads[owner];
    if (!survey->graph->members[owner].is_programs)
        return owner && span_share(survey, load->alone) >= LEAST_ALONE_OF_THREADS &&
               !may_be_initialising(survey, owner);
    peers pool = peers_of(survey, owner);
    return span_share(survey, load->alone) >= LEAST_ALONE &&
           load->work >= LEAST_LEAD * pool.most_of_others && (pool.count == 1 || !pulls_work(load));
}

static void add_serial_actor(const takt_survey *survey, uint32_t owner, const inbox *mail,
                             takt_findings *findings) {
    const takt_graph *graph = survey->graph;
    const takt_load *load = &survey->loads[owner];
    bool is_backlog = mail->peak_depth >= DEEP_MAILBOX && mail->main_sender != owner &&
                      mail->from_main_sender >= MOSTLY * load->messages;
    takt_buffer *text =
        &takt_findings_add(findings, is_backlog ? TAKT_BACKLOG : TAKT_SERIAL_ACTOR, owner,
                           span_share(survey, fmax(load->critical, load->alone)))
             ->evidence;
    takt_buffer_printf(text, "It does %.0f%% of the work, and runs alone for %.0f%% of the path.",
                       takt_percent(load->work, survey->model.work),
                       100 * span_share(survey, load->alone));
    if (is_backlog)
        takt_buffer_printf(text, "\n%s sends faster than it can follow:",
                           takt_graph_path(graph, mail->main_sender));
    else if (mail->peak_depth >= 2)
        takt_buffer_printf(text, "\nIt serves %u sender%s:", mail->senders,
                           takt_plural(mail->senders));
    if (mail->peak_depth >= 2)
        takt_buffer_printf(text, " its mailbox reaches %.0f messages, which wait %s on average.",
                           mail->peak_depth, takt_rounded_time((uint64_t)mail->mean_wait_ns).text);
}

/* A seed may let one worker pull all the jobs, which its peers would share in a real run. */
static bool owes_its_load_to_the_seed(const takt_survey *survey, uint32_t owner) {
    const takt_graph *graph = survey->graph;
    const takt_load *load = &survey->loads[owner];
    if (graph->has_real_time || !pulls_work(load) ||
        takt_graph_group(graph, graph->nodes[load->hottest].cause) == graph->members[owner].group)
        return false;
    peers pool = peers_of(survey, owner);
    return pool.messages > load->messages;
}

static void test_parallelism(const takt_survey *survey, uint32_t owner, double heaviest,
                             takt_findings *findings) {
    double work = (double)survey->model.work;
    if (work >= LEAST_PARALLELISM * fmax((double)survey->causal_span, owner ? heaviest : 0) ||
        may_be_initialising(survey, owner) || owes_its_load_to_the_seed(survey, owner))
        return;
    uint64_t turns = 0;
    for (uint32_t turn = survey->graph->first_own; turn <= survey->graph->last_own; turn++)
        turns += survey->is_critical[turn];
    takt_finding *finding =
        takt_findings_add(findings, TAKT_LOW_PARALLELISM, owner, (double)survey->model.span / work);
    finding->is_about_class = true;
    takt_buffer_printf(&finding->evidence,
                       "%.0f%% of the work lies on one chain of %s turns, each of which waits for "
                       "the last.\nMore cores could make it at most %.2f times as fast.",
                       100 * finding->share, takt_grouped(turns).text,
                       work / (double)survey->model.span);
}

bool takt_test_computing(const takt_survey *survey, takt_findings *findings) {
    const takt_load *loads = survey->loads;
    uint32_t heaviest = 0, loneliest = 0, most_critical = 0;
    for (uint32_t owner = 1; owner <= survey->graph->owners; owner++) {
        if (survey->graph->members[owner].is_programs &&
            (!heaviest || loads[owner].work > loads[heaviest].work))
            heaviest = owner;
        if (!loneliest || loads[owner].alone > loads[loneliest].alone)
            loneliest = owner;
        if (loads[owner].critical > loads[most_critical].critical)
            most_critical = owner;
    }
    inbox mail;
    if (!read_inbox(survey, heaviest, &mail))
        return false;
    size_t before = findings->count;
    bool is_chatty = test_chatty_pair(survey, heaviest, &mail, findings);
    bool is_explained =
        (is_chatty && loneliest == mail.main_sender) ||
        ((is_chatty || test_uneven_router(survey, heaviest, findings)) && loneliest == heaviest);
    if (!is_explained && runs_alone(survey, loneliest)) {
        if (!read_inbox(survey, loneliest, &mail))
            return false;
        add_serial_actor(survey, loneliest, &mail, findings);
    }
    if (findings->count == before)
        test_parallelism(survey, most_critical, loads[heaviest].work, findings);
    return true;
}
