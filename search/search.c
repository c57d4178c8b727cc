#include "search/search.h"

#include <errno.h>
#include <stdio.h>

#include "base/real_time.h"
#include "ipc/trace_file.h"

/* The first run gets room to show whether the program ends by itself. If it does, the others get
 * several times what it took, and if not, enough for its timers to race many times. */
static const takt_bounds FIRST_BOUNDS = {300000, 10000, 600 * TAKT_NS_PER_SECOND, false};
static const takt_bounds LEAST_BOUNDS = {20000, 500, 60 * TAKT_NS_PER_SECOND, false};

enum {
    ROOM_FACTOR = 10
};

takt_error takt_search_open(takt_search *search, const takt_options *options,
                            const takt_criteria *criteria, char *const *command) {
    *search = (takt_search){.criteria = criteria, .bounds = FIRST_BOUNDS};
    search->compares_output = takt_criteria_regex(criteria) != NULL;
    /* A limit of the user's own is the only one. */
    if (options->until.kind == TAKT_UNTIL_TIME || options->until.kind == TAKT_UNTIL_TURNS)
        search->bounds = (takt_bounds){0};
    takt_error error = takt_rig_new(options, command, takt_criteria_regex(criteria), &search->rig);
    if (!error && !takt_rig_is_warm(search->rig))
        snprintf(search->why_cold, sizeof search->why_cold, "the command is not java itself");
    return error;
}

void takt_search_close(takt_search *search) {
    takt_rig_free(search->rig);
    search->rig = NULL;
}

bool takt_search_is_interrupted(const takt_search *search) {
    return takt_rig_signal(search->rig) != 0;
}

takt_error takt_search_run(takt_search *search, takt_trial *trial) {
    takt_trial_clear(trial);
    if (!trial->course.terms.bounds.real_ns)
        trial->course.terms.bounds = search->bounds;
    takt_error error = takt_rig_run(search->rig, trial);
    return error || !trial->is_done ? error : takt_judge(search->criteria, trial);
}

static uint64_t larger(uint64_t one, uint64_t other) {
    return one > other ? one : other;
}

takt_bounds takt_search_last_bounds(const takt_search *search) {
    return (takt_bounds){.turns = larger(FIRST_BOUNDS.turns, search->bounds.turns),
                         .rests = larger(FIRST_BOUNDS.rests, search->bounds.rests),
                         .real_ns = larger(FIRST_BOUNDS.real_ns, search->bounds.real_ns),
                         .must_end = true};
}

takt_error takt_search_probe(takt_search *search, takt_trial *first) {
    first->is_fresh = true;
    takt_error error = takt_search_run(search, first);
    const takt_trace_summary *run = takt_schedule_summary(&first->schedule);
    search->fresh_run_ns = first->real_ns;
    if (error || !run || !search->bounds.turns || search->bounds.must_end)
        return error;
    if (first->is_cut_short) {
        search->bounds = LEAST_BOUNDS;
        return TAKT_OK;
    }
    search->bounds.turns = larger(LEAST_BOUNDS.turns, ROOM_FACTOR * run->step_turns);
    search->bounds.rests = larger(FIRST_BOUNDS.rests, ROOM_FACTOR * run->step_turns);
    search->bounds.real_ns = larger(LEAST_BOUNDS.real_ns, ROOM_FACTOR * first->real_ns);
    return TAKT_OK;
}

static bool ends_alike(const takt_search *search, const takt_trial *one, const takt_trial *other) {
    return !other->has_diverged && one->status == other->status &&
           one->fault.signature == other->fault.signature &&
           (!search->compares_output || one->output.hash == other->output.hash);
}

static takt_error compare_warm(takt_search *search, const takt_trial *first, takt_trial *again,
                               bool *is_alike) {
    takt_trial_copy_request(again, first);
    takt_error error = takt_search_run(search, again);
    if (error || again->is_fresh)
        return error;
    const takt_trace_summary *run = takt_schedule_summary(&first->schedule);
    search->is_seed_exact = first->schedule.hash == again->schedule.hash;
    if (search->is_seed_exact || !run || run->end.control != TAKT_CONTROL_FULL) {
        *is_alike = ends_alike(search, first, again);
        return TAKT_OK;
    }
    /* A library's first use may shift what a seed picks, and yet leave every order possible. */
    again->replay = (const char *)first->trace.data;
    error = takt_search_run(search, again);
    *is_alike = !again->is_fresh && ends_alike(search, first, again);
    return error;
}

takt_error takt_search_calibrate(takt_search *search, const takt_trial *first) {
    if (*search->why_cold)
        return TAKT_OK;
    takt_trial again = {0};
    bool is_alike = false;
    takt_error error = compare_warm(search, first, &again, &is_alike);
    if (!is_alike && !takt_search_is_interrupted(search)) {
        snprintf(search->why_cold, sizeof search->why_cold,
                 "the program ran otherwise in a warm JVM%s%s", again.sentence.size ? ": " : "",
                 takt_buffer_text(&again.sentence));
        takt_rig_go_cold(search->rig);
    }
    takt_trial_free(&again);
    return error;
}

takt_error takt_search_follow(takt_search *search, uint64_t seed, takt_course_terms terms,
                              const takt_buffer *waypoints, takt_trial *trial) {
    takt_trial_free(trial);
    trial->seed = seed;
    trial->course.terms = terms;
    trial->course.terms.is_guided = true;
    takt_buffer_append(&trial->course.waypoints, waypoints->data, waypoints->size);
    return takt_search_run(search, trial);
}

/* A crash takes the end of its trace with it, so there is only running it again. */
static takt_error repeat(takt_search *search, takt_trial *failed, takt_trial *replayed,
                         bool *is_confirmed) {
    takt_trial_copy_request(replayed, failed);
    replayed->is_fresh = replayed->wants_sites = true;
    if (!failed->has_crashed)
        replayed->replay = takt_buffer_text(&failed->trace);
    takt_error error = takt_search_run(search, replayed);
    *is_confirmed = replayed->fault.signature == failed->fault.signature;
    replayed->replay = NULL;
    return error;
}

takt_error takt_search_confirm(takt_search *search, takt_trial *failed, takt_trial *replayed,
                               bool *is_confirmed) {
    takt_error error = repeat(search, failed, replayed, is_confirmed);
    if (error || *is_confirmed || failed->is_fresh || takt_search_is_interrupted(search))
        return error;
    failed->is_fresh = true;
    error = takt_search_run(search, failed);
    if (!error && failed->fault.kind != TAKT_FAULT_NONE)
        return repeat(search, failed, replayed, is_confirmed);
    takt_rig_distrust(search->rig);
    return error;
}

takt_error takt_search_check_out(const char *out, const char *input) {
    takt_trace_file *file = NULL;
    takt_error error = takt_trace_file_new(out, input, &file);
    takt_trace_file_free(file);
    return error;
}

static takt_error copy_into(takt_trace_file *file, const char *path) {
    FILE *source = fopen(path, "rbe");
    if (!source)
        return takt_error_system(errno, "cannot read %s", path);
    char bytes[BUFSIZ];
    takt_error error = TAKT_OK;
    for (size_t size; !error && (size = fread(bytes, 1, sizeof bytes, source)) > 0;)
        error = takt_trace_file_append(file, bytes, size);
    if (!error && ferror(source))
        error = takt_error_new("cannot read %s", path);
    fclose(source);
    return error;
}

takt_error takt_search_keep(takt_trial *trial, const char *out, takt_buffer *path) {
    const takt_trace_summary *run = takt_schedule_summary(&trial->schedule);
    if (!run)
        return TAKT_OK;
    takt_trace_file *file = NULL;
    takt_error error = takt_trace_file_new(out, NULL, &file);
    if (!error) {
        takt_trace_file_name(file, run->facts.main_class);
        takt_trace_file_let_replace(file);
        error = copy_into(file, takt_buffer_text(&trial->trace));
    }
    if (!error)
        error = takt_trace_file_publish(file);
    if (!error) {
        takt_buffer_append_text(path, takt_trace_file_path(file));
        error = takt_trace_file_close(file);
    }
    takt_trace_file_free(file);
    return error;
}

static bool lacks(takt_options *options, takt_option option, bool was_recorded) {
    bool is_lacking = was_recorded && !takt_options_given(options, option);
    options->given |= (uint32_t)is_lacking << option;
    return is_lacking;
}

void takt_search_inherit(takt_options *options, const takt_options *recorded) {
    if (lacks(options, TAKT_OPTION_ALLOW, recorded->allow != 0))
        options->allow = recorded->allow;
    if (lacks(options, TAKT_OPTION_TICK, !recorded->parallel && recorded->tick_ns != 0))
        options->tick_ns = recorded->tick_ns;
    if (lacks(options, TAKT_OPTION_UNTIL, recorded->until.kind != TAKT_UNTIL_EXIT))
        options->until = recorded->until;
}
