#include "agent/control/record/lane.h"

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
    takt_lane *lanes;
    takt_journal_page page; /* for steps that are not the caller's own */
} recording = {.lock = TAKT_LOCK(THREAD_LOGS)};

bool takt_lanes_are_recording(void) {
    return atomic_load_explicit(&recording.is_on, memory_order_relaxed);
}

bool takt_lane_is_recorded(const takt_lane *lane) {
    return takt_lanes_are_recording() && lane->journal == recording.journal;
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

void takt_lanes_load(void) {
    recording.stripes = takt_stripes_new();
}

takt_error takt_lanes_begin(takt_run *run) {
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

uint64_t takt_lanes_turns(void) {
    return takt_journal_turns(recording.journal);
}

bool takt_lanes_are_at_rest(void) {
    takt_acquire(&recording.lock);
    const takt_lane *lane = recording.lanes;
    while (lane && !(lane->is_open && takt_lane_is_recorded(lane)))
        lane = lane->next;
    takt_release(&recording.lock);
    return !lane && takt_lanes_are_recording();
}

takt_lane *takt_lane_of(takt_thread *thread) {
    takt_lane *lane = thread->scheduler;
    if (lane && lane->journal == recording.journal)
        return lane;
    if (lane && lane->turn)
        return NULL;
    if (lane)
        takt_lane_free(lane);
    lane = calloc(1, sizeof *lane);
    if (!lane) {
        abandon("takt ran out of memory");
        return NULL;
    }
    lane->thread = thread;
    lane->journal = recording.journal;
    takt_acquire(&recording.lock);
    DL_APPEND(recording.lanes, lane);
    takt_release(&recording.lock);
    return thread->scheduler = lane;
}

void takt_lane_free(takt_lane *lane) {
    takt_journal_release(lane->journal, &lane->page);
    takt_acquire(&recording.lock);
    DL_DELETE(recording.lanes, lane);
    takt_release(&recording.lock);
    lane->thread->scheduler = NULL;
    free(lane);
}

static void change_version(takt_lane *lane) {
    unsigned version = atomic_load_explicit(&lane->version, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    atomic_store_explicit(&lane->version, version + 1, memory_order_release);
}

static uint64_t time_after(uint64_t earlier_ns) {
    uint64_t now;
    do
        now = takt_real_time_ns() - recording.start_ns;
    while (now <= earlier_ns);
    return now;
}

static void open_step(takt_lane *lane, const takt_step *cause, uint64_t after_ns) {
    uint64_t time = time_after(after_ns > lane->step.time_ns ? after_ns : lane->step.time_ns);
    change_version(lane);
    lane->step = (takt_step){.kind = cause->kind,
                             .name = cause->name,
                             .owner = lane->turn->owner->id,
                             .sender = cause->sender,
                             .ordinal = cause->ordinal,
                             .effects_before = recording.is_window ? lane->turn->owner->effects : 0,
                             .time_ns = time,
                             .effects = lane->effects,
                             .inputs = lane->inputs};
    lane->is_open = true;
    change_version(lane);
}

static void close_step(takt_lane *lane, takt_ending ending) {
    if (!lane->is_open)
        return;
    uint64_t cost = takt_account_settle(lane->thread);
    change_version(lane);
    if (takt_lane_is_recorded(lane)) {
        lane->step.ending = ending;
        lane->step.cost = cost;
        if (recording.measures_durations)
            lane->step.duration_ns = time_after(lane->step.time_ns) - lane->step.time_ns;
        if (ending != TAKT_ENDING_PAUSED)
            lane->step.accesses = 0;
        takt_observe_step(&lane->step);
        takt_journal_add_step(lane->journal, &lane->page, &lane->step);
        lane->is_open = false;
    }
    change_version(lane);
}

static void continue_turn(takt_lane *lane, uint64_t after_ns) {
    const takt_open_turn *turn = lane->turn;
    bool is_thread = turn->kind == TAKT_STEP_THREAD || turn->kind == TAKT_STEP_SIGNAL;
    takt_step cause = {.kind = is_thread ? TAKT_STEP_THREAD : TAKT_STEP_RESUME, .name = turn->name};
    open_step(lane, &cause, after_ns);
    /* Whoever takes these next must follow the step in which they are let go. */
    if (lane->section)
        takt_stripe_touch(lane->section, lane, lane->step.time_ns, true);
    for (int i = 0; i < TAKT_REMEMBERED_MONITORS && lane->monitors[i]; i++)
        takt_stripe_touch_monitor(lane->monitors[i], lane->step.time_ns);
}

void takt_lane_resume(takt_lane *lane) {
    if (lane->turn && !lane->is_open && takt_lane_is_recorded(lane))
        continue_turn(lane, 0);
}

/* Makes sure that the open step began after `after_ns`, and has room for one more point. */
static void reach_point(takt_lane *lane, uint64_t after_ns) {
    if (lane->step.time_ns <= after_ns || lane->step.effect_count == TAKT_STEP_CAPACITY ||
        lane->step.input_count == TAKT_STEP_CAPACITY)
        close_step(lane, TAKT_ENDING_PAUSED);
    if (!lane->is_open)
        continue_turn(lane, after_ns);
}

void takt_lane_begin_turn(takt_lane *lane, takt_open_turn *turn, takt_owner *owner,
                          const takt_step *cause, takt_ending interruption) {
    if (interruption == TAKT_ENDING_NESTED)
        takt_lane_resume(lane);
    close_step(lane, interruption);
    *turn = (takt_open_turn){owner, cause->kind, cause->name, lane->turn};
    lane->turn = turn;
    if (takt_lane_is_recorded(lane))
        open_step(lane, cause, 0);
}

static void end_section(takt_thread *thread) {
    takt_lane *lane = thread->scheduler;
    if (lane->section)
        takt_stripe_release(lane->section);
    lane->section = NULL;
}

void takt_lane_end_turn(takt_lane *lane) {
    takt_lane_resume(lane);
    close_step(lane, TAKT_ENDING_DONE);
    lane->turn = lane->turn->outer;
    if (lane->turn)
        return;
    /* An exception may have left an access unfinished. */
    end_section(lane->thread);
    for (int i = 0; i < TAKT_REMEMBERED_MONITORS && lane->monitors[i]; i++)
        lane->monitors[i] = NULL;
    lane->monitors_taken = 0;
}

uint64_t takt_lane_note(takt_lane *lane, takt_effect effect) {
    reach_point(lane, 0);
    if (lane->step.effect_count < TAKT_STEP_CAPACITY) {
        takt_observe_effect(lane->step.effect_count, effect.kind, lane->turn->owner->effects + 1);
        lane->effects[lane->step.effect_count] = effect;
        lane->step.accesses = 0;
        atomic_thread_fence(memory_order_release);
        lane->step.effect_count++;
    }
    return ++lane->turn->owner->effects;
}

void takt_lane_describe(takt_lane *lane, const takt_owner_description *owner) {
    takt_journal_add_owner(lane->journal, &lane->page, owner);
}

static bool is_in_turn(const takt_thread *thread) {
    const takt_lane *lane = thread->scheduler;
    return lane && lane->turn && takt_lane_is_recorded(lane);
}

static bool take(takt_stripe *stripe) {
    bool is_taken = takt_lanes_are_recording() && takt_stripe_acquire(stripe);
    if (!is_taken)
        abandon_for_stripe();
    return is_taken;
}

/* Returns the stripe that the lane now holds, which is another if the two have been merged. */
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

static void acquire(takt_lane *lane, takt_stripe *stripe, bool is_write) {
    if (!(stripe = take_or_successor(stripe)))
        return;
    reach_point(lane, takt_stripe_conflict(stripe, lane, is_write));
    takt_stripe_touch(stripe, lane, lane->step.time_ns, is_write);
    lane->section = stripe;
}

static void begin_section(takt_thread *thread, uint32_t stripe, bool is_write) {
    takt_lane *lane = thread->scheduler;
    end_section(thread);
    acquire(lane, takt_stripe_at(recording.stripes, stripe), is_write);
    lane->step.accesses++;
}

static void remember_monitor(takt_lane *lane, takt_stripe *stripe) {
    for (int i = 0; i < TAKT_REMEMBERED_MONITORS; i++) {
        if (lane->monitors[i] == stripe)
            return;
    }
    lane->monitors[lane->monitors_taken++ % TAKT_REMEMBERED_MONITORS] = stripe;
}

static void locked(takt_thread *thread, jobject monitor, uint32_t number) {
    (void)monitor;
    takt_lane *lane = thread->scheduler;
    takt_stripe *stripe = takt_stripe_at(recording.stripes, number);
    /* Times are unique to a step but for rare ties, so an equal one is taken for the lane's own. */
    uint64_t taken_ns = takt_stripe_monitor_time(stripe);
    reach_point(lane, taken_ns == lane->step.time_ns ? 0 : taken_ns);
    takt_stripe_touch_monitor(stripe, lane->step.time_ns);
    remember_monitor(lane, stripe);
    lane->step.accesses++;
}

static int64_t input(takt_thread *thread, takt_input_kind kind, int64_t real) {
    takt_lane *lane = thread->scheduler;
    reach_point(lane, 0);
    if (lane->step.input_count < TAKT_STEP_CAPACITY) {
        lane->inputs[lane->step.input_count] = (takt_input){.kind = kind, .value = real};
        lane->step.accesses = 0;
        atomic_thread_fence(memory_order_release);
        lane->step.input_count++;
    }
    return real;
}

static bool block(takt_thread *thread, const takt_wait *wait) {
    takt_lane *lane = thread->scheduler;
    lane->is_wait_timed = wait->is_timed;
    if (wait->is_timed)
        takt_limit_count_alarm(1);
    takt_lane_resume(lane);
    close_step(lane, TAKT_ENDING_BLOCKED);
    lane->suspended = lane->section;
    end_section(thread);
    return true;
}

static void unblock(takt_thread *thread) {
    takt_lane *lane = thread->scheduler;
    if (lane->is_wait_timed)
        takt_limit_count_alarm(-1);
    /* A thread that outlives its suite's recording would never let go. */
    lane->section =
        lane->suspended && takt_lane_is_recorded(lane) ? take_or_successor(lane->suspended) : NULL;
    uint64_t after_ns = lane->section ? takt_stripe_conflict(lane->section, lane, true) : 0;
    lane->suspended = NULL;
    if (takt_lane_is_recorded(lane))
        reach_point(lane, after_ns);
}

/* A send waits only briefly for an actor that is starting, and its step must say if it bounces. */
static void rest(takt_thread *thread) {
    takt_lane *lane = thread->scheduler;
    if (!lane->forwarding)
        close_step(lane, TAKT_ENDING_PAUSED);
}

static int64_t initialiser_input(takt_id initialiser, uint64_t index, takt_input_kind kind,
                                 int64_t real) {
    takt_step step = {.kind = TAKT_STEP_INITIALISER,
                      .owner = initialiser,
                      .ordinal = index,
                      .input_count = 1,
                      .inputs = &(takt_input){.kind = kind, .value = real}};
    takt_acquire(&recording.lock);
    if (takt_lanes_are_recording())
        takt_journal_add_step(recording.journal, &recording.page, &step);
    takt_release(&recording.lock);
    return real;
}

/* The lane's thread may be running, but can no longer close the step; it can only add to it. */
static void write_open_step(takt_lane *lane) {
    while (atomic_load(&lane->version) % 2)
        sched_yield();
    if (!lane->is_open || lane->journal != recording.journal)
        return;
    takt_step step = lane->step;
    atomic_thread_fence(memory_order_acquire);
    step.ending = TAKT_ENDING_PAUSED;
    takt_journal_add_step(recording.journal, &recording.page, &step);
}

/* The lane's thread runs on, so the copy counts only if the step was open all the while. */
static bool copy_open_step(const takt_lane *lane, takt_step *step, takt_effect *effects) {
    unsigned version = atomic_load(&lane->version);
    if (version % 2 || !lane->is_open || lane->journal != recording.journal)
        return false;
    *step = lane->step;
    atomic_thread_fence(memory_order_acquire);
    memcpy(effects, lane->effects, sizeof lane->effects);
    atomic_thread_fence(memory_order_acquire);
    step->effects = effects;
    step->input_count = step->detail_count = 0;
    step->ending = TAKT_ENDING_CUT;
    return atomic_load(&lane->version) == version;
}

const takt_step *takt_lanes_catch_up(uint64_t now_ns, takt_arena *arena, size_t *count) {
    takt_acquire(&recording.lock);
    const takt_lane *lane;
    size_t lanes;
    DL_COUNT(recording.lanes, lane, lanes);
    takt_step *steps = takt_arena_alloc(arena, lanes + 1, sizeof *steps);
    takt_effect *effects = NULL;
    *count = 0;
    for (lane = recording.lanes; steps && lane && takt_lanes_are_recording(); lane = lane->next) {
        takt_step *step = &steps[*count];
        if (!effects && !(effects = takt_arena_alloc(arena, 1, sizeof lane->effects)))
            break;
        if (!copy_open_step(lane, step, effects) || step->time_ns > now_ns)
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

void takt_lanes_stop(void) {
    takt_acquire(&recording.lock);
    if (atomic_exchange(&recording.is_on, false)) {
        takt_fence_all_threads();
        takt_lane *lane;
        DL_FOREACH(recording.lanes, lane) {
            write_open_step(lane);
        }
    }
    takt_release(&recording.lock);
}

/* Its last step comes after every other, so that a replay runs them all before it exits. */
static void halting(takt_thread *thread) {
    takt_lane *lane = thread->scheduler;
    takt_lane_resume(lane);
    close_step(lane, TAKT_ENDING_BLOCKED);
    takt_lanes_stop();
    continue_turn(lane, 0);
    lane->step.ending = TAKT_ENDING_CUT;
    takt_journal_add_step(lane->journal, &lane->page, &lane->step);
}

uint64_t takt_lanes_finish(void) {
    takt_lanes_stop();
    takt_journal_release(recording.journal, &recording.page);
    takt_journal_finish(recording.journal);
    return takt_lanes_turns();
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
