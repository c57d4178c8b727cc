#include "search/build.h"

#include <string.h>

#include "base/real_time.h"
#include "launch/build_tool.h"
#include "search/keeping.h"
#include "search/suites.h"

typedef struct build {
    const takt_options *options;
    char *const *command;
    takt_suite_herald *announce;
    takt_suites suites;
    int signal;
    takt_error crash; /* of the agent, as it tried a suite's own command */
    takt_arena arena;
} build;

static bool is_build(char *const *command) {
    takt_build_tool tool = takt_build_tool_of(command);
    return tool != TAKT_NO_TOOL && tool != TAKT_TOOL_CLIENT;
}

/* Leaves the suites that are to be searched: that of `trace` unless it is NULL, or else those with
 * actors if there are any. */
static takt_error open_build(build *b, uint64_t seed, const char *trace) {
    takt_trace_reader *reader = NULL;
    takt_error error = trace ? takt_trace_reader_open(trace, &reader) : TAKT_OK;
    const char *only = reader ? takt_trace_reader_summary(reader)->facts.main_class : NULL;
    if (only)
        b->command = takt_command_for_suite(b->command, only, &b->arena);
    if (!error)
        error = takt_suites_find(&b->suites, b->options, seed, b->command);
    b->signal = b->suites.signal;

    takt_suite *all = b->suites.items;
    size_t count = b->suites.count, kept = 0;
    bool has_actors = false;
    for (size_t i = 0; i < count; i++)
        has_actors |= all[i].has_actors;
    for (size_t i = 0; i < count; i++) {
        if (only ? !kept && strcmp(all[i].name, only) == 0
                 : all[i].has_actors || !has_actors || takt_run_went_wrong(&all[i].verdict))
            all[kept++] = all[i];
    }
    b->suites.count = kept;
    if (!error && only && count && !kept)
        error = takt_error_new("%s is of the suite %s, which the command did not run", trace, only);
    takt_trace_reader_free(reader);
    return error;
}

static void close_build(build *b) {
    takt_suites_free(&b->suites);
    takt_arena_free(&b->arena);
}

/* NULL if the suite's own command does with `trace` what the tool did. */
static const char *try_own_command(build *b, const takt_suite *suite, const char *trace) {
    if (!suite->command || !trace)
        return "takt cannot tell how to run it alone";
    takt_criteria criteria = {0};
    takt_search search;
    takt_trial trial = {.replay = trace, .is_fresh = true};
    takt_error error = takt_search_open(&search, b->options, &criteria, suite->command);
    if (!error)
        error = takt_search_run(&search, &trial);
    b->signal = search.pool ? takt_worker_pool_signal(search.pool) : 0;
    /* What takt did not control may make any replay diverge. */
    bool may_differ = suite->verdict.control != TAKT_CONTROL_FULL;
    takt_buffer reason = {0};
    if (error)
        takt_buffer_printf(&reason, "it does not start without the tool: %s",
                           takt_error_text(error));
    else if (trial.has_diverged && !may_differ)
        takt_buffer_printf(&reason, "without the tool %s", takt_buffer_text(&trial.sentence));
    const char *why =
        reason.size ? takt_arena_text(&b->arena, takt_buffer_text(&reason), reason.size) : NULL;
    takt_buffer_free(&reason);
    if (trial.has_agent_crashed)
        b->crash = error;
    else
        takt_error_free(error);
    takt_trial_free(&trial);
    takt_search_close(&search);
    return why;
}

static char *const *command_for(build *b, const takt_suite *suite, const char *trace) {
    const char *why_by_tool = try_own_command(b, suite, trace);
    if (!b->signal && !b->crash)
        b->announce(suite->name, why_by_tool);
    return why_by_tool ? takt_command_for_suite(b->command, suite->name, &b->arena)
                       : suite->command;
}

/* Gives `later` the counts of `earlier`, and frees that. */
static takt_error carry_over(takt_exploration *earlier, takt_exploration *later) {
    later->has_covered_all &= earlier->has_covered_all;
    later->is_seed_exact &= earlier->is_seed_exact;
    takt_error error = takt_tally_absorb(&later->tally, &earlier->tally);
    takt_exploration_free(earlier);
    return error;
}

/* The suite's run under the tool is a run too, though none of the search's may fail as it did. */
static takt_error take_tools_failure(const takt_explore_plan *plan, const takt_verdict *verdict,
                                     takt_exploration *result) {
    /* The tool's run did not have `until`, which may excuse a hang. */
    bool is_excused = verdict->outcome == TAKT_OUTCOME_HUNG &&
                      takt_options_given(plan->options, TAKT_OPTION_UNTIL);
    takt_finding *finding = &result->finding;
    if (takt_finding_exists(finding) || !takt_run_went_wrong(verdict) || is_excused)
        return TAKT_OK;
    takt_finding_free(finding);
    finding->trial = (takt_trial){
        .seed = plan->first_seed, .is_fresh = true, .is_done = true, .status = verdict->status};
    takt_trial_take_verdict(&finding->trial, verdict);
    result->finding_run = 1;
    result->has_covered_all = false;
    takt_search search;
    takt_proof proof = TAKT_UNCONFIRMED;
    takt_error error = takt_search_open(&search, plan->options, plan->criteria, plan->command);
    if (!error)
        error = takt_judge(plan->criteria, &finding->trial);
    if (!error && !result->signal)
        error = takt_search_confirm(&search, &finding->trial, &finding->replayed, &proof);
    finding->is_confirmed = proof == TAKT_CONFIRMED;
    result->unconfirmed += !finding->is_confirmed;
    takt_search_close(&search);
    return error ? error : takt_finding_keep(finding, plan->out);
}

static takt_error explore_suites(build *b, takt_explore_plan plan, takt_exploration *result) {
    if (b->suites.count > 1 && (plan.runs_all || plan.measure.kind != TAKT_MEASURE_NOTHING))
        return takt_error_new("--%s is for one suite, and the command runs %zu, such as %s",
                              plan.runs_all ? "outcomes" : "maximize", b->suites.count,
                              b->suites.items[0].name);
    takt_error error = TAKT_OK;
    for (size_t i = 0; i < b->suites.count && !error && !takt_finding_exists(&result->finding);
         i++) {
        const takt_suite *suite = &b->suites.items[i];
        plan.command = command_for(b, suite, suite->verdict.trace);
        if (b->crash)
            return b->crash;
        if (b->signal)
            break;
        takt_exploration earlier = *result;
        error = takt_explore(&plan, result);
        takt_error carrying = i ? carry_over(&earlier, result) : TAKT_OK;
        if (error)
            takt_error_free(carrying);
        else
            error = carrying;
        if (!error)
            error = take_tools_failure(&plan, &suite->verdict, result);
        if (result->signal)
            break;
    }
    return error;
}

takt_error takt_explore_build(const takt_explore_plan *plan, takt_suite_herald *announce,
                              takt_exploration *result) {
    if (!is_build(plan->command))
        return takt_explore(plan, result);
    *result = (takt_exploration){0};
    uint64_t start_ns = takt_real_time_ns();
    build b = {.options = plan->options, .command = plan->command, .announce = announce};
    takt_error error = takt_check_out(plan->out, plan->from);
    if (!error)
        error = open_build(&b, plan->first_seed, plan->from);
    if (!error && !b.signal)
        error = b.suites.count ? explore_suites(&b, *plan, result) : takt_explore(plan, result);
    result->signal = result->signal ? result->signal : b.signal;
    result->real_ns = takt_real_time_ns() - start_ns;
    close_build(&b);
    return error;
}

takt_error takt_shrink_build(const takt_shrink_plan *plan, takt_suite_herald *announce,
                             takt_shrinking *result) {
    if (!is_build(plan->command))
        return takt_shrink(plan, result);
    *result = (takt_shrinking){0};
    build b = {.options = plan->options, .command = plan->command, .announce = announce};
    takt_shrink_plan narrowed = *plan;
    takt_error error = takt_check_out(plan->out, plan->trace);
    if (!error)
        error = open_build(&b, 1, plan->trace);
    if (!error && b.suites.count && !b.signal)
        narrowed.command = command_for(&b, &b.suites.items[0], plan->trace);
    result->signal = b.signal;
    if (!error && !b.signal)
        error = b.crash ? b.crash : takt_shrink(&narrowed, result);
    close_build(&b);
    return error;
}
