#include "agent/control/record/thread_log.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "agent/control/record/limit.h"
#include "agent/control/record/stripe.h"
#include "agent/core/account.h"
#include "agent/core/observer.h"
#include "agent/jvm/jvm.h"
#include "base/lock.h"
#include "base/os.h"
#include "base/real_time.h"

static struct {
    takt_run *run;
    takt_journal *journal;
    takt_stripes *stripes;
    uint64_t start_ns;
    bool measures_durations;
    bool is_window;
    atomic_bool is_on;
    takt_lock lock; /* guards the rest */
    takt_thread_log *logs;
    takt_journal_page page; /* for steps that are not the caller's own */
} recording = {.lock = TAKT_LOCK(THREAD_LOGS)};

bool takt_thread_logs_are_recording(void) {
    return atomic_load_explicit(&recording.is_on, memory_order_relaxed);
}

bool takt_thread_log_is_recorded(const takt_thread_log *log) {
    return takt_thread_logs_are_recording() && log->journal == recording.journal;
}

static void abandon_as(const char *kind, const char *reason) {
    if (!atomic_exchange(&recording.is_on, false))
        return;
    takt_run_uncontrolled(recording.run, kind, "the recording ended early: %s", reason);
    takt_say("the recording ends here, and the program goes on: %s", reason);
}

static void abandon(const char *reason) {
    abandon_as("recording", reason);
}

static void abandon_for_stripe(void) {
    abandon_as("recorder-lock", "a thread was kept waiting for one of takt's own locks");
}

void takt_thread_logs_load(void) {
    recording.stripes = takt_stripes_new();
}

takt_error takt_thread_logs_begin(takt_run *run) {
    recording.run = run;
    const takt_options *options = takt_run_options(run);
    recording.is_window = takt_options_have_window(options);
    recording.measures_durations =
        options->profile || recording.is_window || options->listen || options->objectives;
    recording.start_ns = takt_run_start_ns(run);
    if (!recording.stripes)
        return takt_error_no_memory();
    takt_stripes_forget(recording.stripes);
    takt_error error = takt_journal_new(run, abandon, &recording.journal);
    recording.is_on = !error;
    return error;
}

uint64_t takt_thread_logs_turns(void) {
    return takt_journal_turns(recording.journal);
}

bool takt_thread_logs_are_at_rest(void) {
    takt_acquire(&recording.lock);
    const takt_thread_log *log = recording.logs;
    while (log && !(log->is_open && takt_thread_log_is_recorded(log)))
        log = log->next;
    takt_release(&recording.lock);
    return !log && takt_thread_logs_are_recording();
}

takt_thread_log *takt_thread_log_of(takt_thread *thread) {
    takt_thread_log *log = thread->scheduler;
    if (log && log->journal == recording.journal)
        return log;
    if (log && log->turn)
        return NULL;
    if (log)
        takt_thread_log_free(log);
    log = calloc(1, sizeof *log);
    if (!log) {
        abandon("takt ran out of memory");
        return NULL;
    }
    log->thread = thread;
    log->journal = recording.journal;
    takt_acquire(&recording.lock);
    DL_APPEND(recording.logs, log);
    takt_release(&recording.lock);
    return thread->scheduler = log;
}

void takt_thread_log_free(takt_thread_log *log) {
    takt_journal_release(log->journal, &log->page);
    takt_acquire(&recording.lock);
    DL_DELETE(recording.logs, log);
    takt_release(&recording.lock);
    log->thread->scheduler = NULL;
    free(log);
}

static void change_version(takt_thread_log *log) {
    unsigned version = atomic_load_explicit(&log->version, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    atomic_store_explicit(&log->version, version + 1, memory_order_release);
}

static uint64_t time_after(uint64_t earlier_ns) {
    uint64_t now;
    do
        now = takt_real_time_ns() - recording.start_ns;
    while (now <= earlier_ns);
    return now;
}

static void open_step(takt_thread_log *log, const takt_step *cause, uint64_t after_ns) {
    uint64_t time = time_after(after_ns > log->step.time_ns ? after_ns : log->step.time_ns);
    change_version(log);
    log->step = (takt_step){.kind = cause->kind,
                            .name = cause->name,
                            .owner = log->turn->owner->id,
                            .sender = cause->sender,
                            .ordinal = cause->ordinal,
                            .effects_before = recording.is_window ? log->turn->owner->effects : 0,
                            .time_ns = time,
                            .effects = log->effects,
                            .inputs = log->inputs};
    log->is_open = true;
    change_version(log);
}

static void close_step(takt_thread_log *log, takt_ending ending) {
    if (!log->is_open)
        return;
    uint64_t cost = takt_account_settle(log->thread);
    change_version(log);
    if (takt_thread_log_is_recorded(log)) {
        log->step.ending = ending;
        log->step.cost = cost;
        if (recording.measures_durations)
            log->step.duration_ns = time_after(log->step.time_ns) - log->step.time_ns;
        if (ending != TAKT_ENDING_PAUSED)
            log->step.accesses = 0;
        takt_observe_step(&log->step);
        takt_journal_add_step(log->journal, &log->page, &log->step);
        log->is_open = false;
    }
    change_version(log);
}

static void continue_turn(takt_thread_log *log, uint64_t after_ns) {
    const takt_open_turn *turn = log->turn;
    bool is_thread = turn->kind == TAKT_STEP_THREAD || turn->kind == TAKT_STEP_SIGNAL;
    takt_step cause = {.kind = is_thread ? TAKT_STEP_THREAD : TAKT_STEP_RESUME, .name = turn->name};
    open_step(log, &cause, after_ns);
    /* Whoever takes these next must follow the step in which they are let go. */
    if (log->section)
        takt_stripe_touch(log->section, log, log->step.time_ns, true);
    for (int i = 0; i < TAKT_REMEMBERED_MONITORS && log->monitors[i]; i++)
        takt_stripe_touch_monitor(log->monitors[i], log->step.time_ns);
}

void takt_thread_log_resume(takt_thread_log *log) {
    if (log->turn && !log->is_open && takt_thread_log_is_recorded(log))
        continue_turn(log, 0);
}

/* Makes sure that the open step began after `after_ns`, and has room for one more point. */
static void reach_point(takt_thread_log *log, uint64_t after_ns) {
    if (log->step.time_ns <= after_ns || log->step.effect_count == TAKT_STEP_CAPACITY ||
        log->step.input_count == TAKT_STEP_CAPACITY)
        close_step(log, TAKT_ENDING_PAUSED);
    if (!log->is_open)
        continue_turn(log, after_ns);
}

void takt_thread_log_begin_turn(takt_thread_log *log, takt_open_turn *turn, takt_owner *owner,
                                const takt_step *cause, takt_ending interruption) {
    if (interruption == TAKT_ENDING_NESTED)
        takt_thread_log_resume(log);
    close_step(log, interruption);
    *turn = (takt_open_turn){owner, cause->kind, cause->name, log->turn};
    log->turn = turn;
    if (takt_thread_log_is_recorded(log))
        open_step(log, cause, 0);
}

static void end_section(takt_thread *thread) {
    takt_thread_log *log = thread->scheduler;
    if (log->section)
        takt_stripe_release(log->section);
    log->section = NULL;
}

void takt_thread_log_end_turn(takt_thread_log *log) {
    takt_thread_log_resume(log);
    close_step(log, TAKT_ENDING_DONE);
    log->turn = log->turn->outer;
    if (log->turn)
        return;
    /* An exception may have left an access unfinished. */
    end_section(log->thread);
    for (int i = 0; i < TAKT_REMEMBERED_MONITORS && log->monitors[i]; i++)
        log->monitors[i] = NULL;
    log->monitors_taken = 0;
}

uint64_t takt_thread_log_note(takt_thread_log *log, takt_effect effect) {
    reach_point(log, 0);
    if (log->step.effect_count < TAKT_STEP_CAPACITY) {
        takt_observe_effect(log->step.effect_count, effect.kind, log->turn->owner->effects + 1);
        log->effects[log->step.effect_count] = effect;
        log->step.accesses = 0;
        atomic_thread_fence(memory_order_release);
        log->step.effect_count++;
    }
    return ++log->turn->owner->effects;
}

void takt_thread_log_describe(takt_thread_log *log, const takt_owner_description *owner) {
    takt_journal_add_owner(log->journal, &log->page, owner);
}

static bool is_in_turn(const takt_thread *thread) {
    const takt_thread_log *log = thread->scheduler;
    return log && log->turn && takt_thread_log_is_recorded(log);
}

static bool take(takt_stripe *stripe) {
    bool is_taken = takt_thread_logs_are_recording() && takt_stripe_acquire(stripe);
    if (!is_taken)
        abandon_for_stripe();
    return is_taken;
}

/* Returns the stripe that the thread log now holds, which is another if the two have been
 * merged. */
static takt_stripe *take_or_successor(takt_stripe *stripe) {
    if (!takt_stripe_successor(stripe)) {
        if (!take(stripe))
            return NULL;
        if (!takt_stripe_successor(stripe))
            return stripe;
        takt_stripe_release(stripe);
    }
    return take(takt_stripe_successor(stripe)) ? takt_stripe_successor(stripe) : NULL;
}

static void acquire(takt_thread_log *log, takt_stripe *stripe, bool is_write) {
    if (!(stripe = take_or_successor(stripe)))
        return;
    reach_point(log, takt_stripe_conflict(stripe, log, is_write));
    takt_stripe_touch(stripe, log, log->step.time_ns, is_write);
    log->section = stripe;
}

static void begin_section(takt_thread *thread, uint32_t stripe, bool is_write) {
    takt_thread_log *log = thread->scheduler;
    end_section(thread);
    acquire(log, takt_stripe_at(recording.stripes, stripe), is_write);
    log->step.accesses++;
}

static void remember_monitor(takt_thread_log *log, takt_stripe *stripe) {
    for (int i = 0; i < TAKT_REMEMBERED_MONITORS; i++) {
        if (log->monitors[i] == stripe)
            return;
    }
    log->monitors[log->monitors_taken++ % TAKT_REMEMBERED_MONITORS] = stripe;
}

static void locked(takt_thread *thread, jobject monitor, uint32_t number) {
    (void)monitor;
    takt_thread_log *log = thread->scheduler;
    takt_stripe *stripe = takt_stripe_at(recording.stripes, number);
    /* Times are unique to a step but for rare ties, so an equal one is taken for the thread log's
     * own. */
    uint64_t taken_ns = takt_stripe_monitor_time(stripe);
    reach_point(log, taken_ns == log->step.time_ns ? 0 : taken_ns);
    takt_stripe_touch_monitor(stripe, log->step.time_ns);
    remember_monitor(log, stripe);
    log->step.accesses++;
}

static int64_t input(takt_thread *thread, takt_input_kind kind, int64_t real) {
    takt_thread_log *log = thread->scheduler;
    reach_point(log, 0);
    if (log->step.input_count < TAKT_STEP_CAPACITY) {
        log->inputs[log->step.input_count] = (takt_input){.kind = kind, .value = real};
        log->step.accesses = 0;
        atomic_thread_fence(memory_order_release);
        log->step.input_count++;
    }
    return real;
}

static bool block(takt_thread *thread, const takt_wait *wait) {
    takt_thread_log *log = thread->scheduler;
    log->is_wait_timed = wait->is_timed;
    if (wait->is_timed)
        takt_limit_count_alarm(1);
    takt_thread_log_resume(log);
    close_step(log, TAKT_ENDING_BLOCKED);
    log->suspended = log->section;
    end_section(thread);
    return true;
}

static void unblock(takt_thread *thread) {
    takt_thread_log *log = thread->scheduler;
    if (log->is_wait_timed)
        takt_limit_count_alarm(-1);
    /* A thread that outlives its suite's recording would never let go. */
    log->section = log->suspended && takt_thread_log_is_recorded(log)
                       ? take_or_successor(log->suspended)
                       : NULL;
    uint64_t after_ns = log->section ? takt_stripe_conflict(log->section, log, true) : 0;
    log->suspended = NULL;
    if (takt_thread_log_is_recorded(log))
        reach_point(log, after_ns);
}

/* A send waits only briefly for an actor that is starting, and its step must say if it bounces. */
static void rest(takt_thread *thread) {
    takt_thread_log *log = thread->scheduler;
    if (!log->forwarding)
        close_step(log, TAKT_ENDING_PAUSED);
}

static int64_t initialiser_input(takt_id initialiser, uint64_t index, takt_input_kind kind,
                                 int64_t real) {
    takt_step step = {.kind = TAKT_STEP_INITIALISER,
                      .owner = initialiser,
                      .ordinal = index,
                      .input_count = 1,
                      .inputs = &(takt_input){.kind = kind, .value = real}};
    takt_acquire(&recording.lock);
    if (takt_thread_logs_are_recording())
        takt_journal_add_step(recording.journal, &recording.page, &step);
    takt_release(&recording.lock);
    return real;
}

/* The thread log's thread may be running, but can no longer close the step; it can only add to
 * it. */
static void write_open_step(takt_thread_log *log) {
    while (atomic_load(&log->version) % 2)
        sched_yield();
    if (!log->is_open || log->journal != recording.journal)
        return;
    takt_step step = log->step;
    atomic_thread_fence(memory_order_acquire);
    step.ending = TAKT_ENDING_PAUSED;
    takt_journal_add_step(recording.journal, &recording.page, &step);
}

/* The thread log's thread runs on, so the copy counts only if the step was open all the while. */
static bool copy_open_step(const takt_thread_log *log, takt_step *step, takt_effect *effects) {
    unsigned version = atomic_load(&log->version);
    if (version % 2 || !log->is_open || log->journal != recording.journal)
        return false;
    *step = log->step;
    atomic_thread_fence(memory_order_acquire);
    memcpy(effects, log->effects, sizeof log->effects);
    atomic_thread_fence(memory_order_acquire);
    step->effects = effects;
    step->input_count = step->detail_count = 0;
    step->ending = TAKT_ENDING_CUT;
    return atomic_load(&log->version) == version;
}

const takt_step *takt_thread_logs_catch_up(uint64_t now_ns, takt_arena *arena, size_t *count) {
    takt_acquire(&recording.lock);
    const takt_thread_log *log;
    size_t logs;
    DL_COUNT(recording.logs, log, logs);
    takt_step *steps = takt_arena_alloc(arena, logs + 1, sizeof *steps);
    takt_effect *effects = NULL;
    *count = 0;
    for (log = recording.logs; steps && log && takt_thread_logs_are_recording(); log = log->next) {
        takt_step *step = &steps[*count];
        if (!effects && !(effects = takt_arena_alloc(arena, 1, sizeof log->effects)))
            break;
        if (!copy_open_step(log, step, effects) || step->time_ns > now_ns)
            continue;
        step->duration_ns = now_ns - step->time_ns;
        effects = NULL;
        ++*count;
    }
    takt_release(&recording.lock);
    if (recording.journal)
        takt_journal_catch_up(recording.journal);
    return steps;
}

void takt_thread_logs_stop(void) {
    takt_acquire(&recording.lock);
    if (atomic_exchange(&recording.is_on, false)) {
        takt_fence_all_threads();
        takt_thread_log *log;
        DL_FOREACH(recording.logs, log) {
            write_open_step(log);
        }
    }
    takt_release(&recording.lock);
}

/* Its last step comes after every other, so that a replay runs them all before it exits. */
static void halting(takt_thread *thread) {
    takt_thread_log *log = thread->scheduler;
    takt_thread_log_resume(log);
    close_step(log, TAKT_ENDING_BLOCKED);
    takt_thread_logs_stop();
    continue_turn(log, 0);
    log->step.ending = TAKT_ENDING_CUT;
    takt_journal_add_step(log->journal, &log->page, &log->step);
}

uint64_t takt_thread_logs_finish(void) {
    takt_thread_logs_stop();
    takt_journal_release(recording.journal, &recording.page);
    takt_journal_finish(recording.journal);
    return takt_thread_logs_turns();
}

/* Also between runs, since the class may be used in the next. */
static void merge_low_level(uint32_t number) {
    if (!recording.stripes || number == TAKT_LOW_LEVEL_STRIPE)
        return;
    takt_stripe *stripe = takt_stripe_at(recording.stripes, number);
    if (!takt_stripe_successor(stripe) &&
        !takt_stripe_merge(stripe, takt_stripe_at(recording.stripes, TAKT_LOW_LEVEL_STRIPE)))
        abandon_for_stripe();
}

const takt_order_backend takt_recorder = {
    .is_in_turn = is_in_turn,
    .begin_section = begin_section,
    .end_section = end_section,
    .locked = locked,
    .input = input,
    .block = block,
    .unblock = unblock,
    .rest = rest,
    .initialiser_input = initialiser_input,
    .merge_low_level = merge_low_level,
    .halting = halting,
};
