#include "agent/control/serial/parallel_replay.h"

#include "agent/control/order/order.h"
#include "agent/control/serial/baton.h"
#include "agent/control/serial/dead_letters.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/off_trace.h"
#include "agent/control/serial/pools.h"
#include "agent/control/serial/recorded_schedule.h"
#include "agent/control/serial/slots.h"
#include "agent/control/serial/virtual_time.h"
#include "agent/core/actor.h"
#include "agent/jvm/bridge.h"
#include "agent/jvm/java.h"

/* The recorded schedule of the run that is under way, for initialisers, which may run on any
 * thread. */
static takt_recorded_schedule *recorded;

static bool is_in_turn(const takt_thread *thread) {
    const takt_managed_thread *managed = thread->scheduler;
    return managed && !managed->delivering && managed->role != TAKT_MANAGED_SCHEDULER_THREAD &&
           (managed->role == TAKT_MANAGED_THREAD || takt_account_of(thread));
}

static bool renew_lease(takt_thread *thread) {
    takt_managed_thread *managed = takt_managed_enter(thread);
    if (!managed)
        return false;
    const takt_scheduler *scheduler = managed->serial->scheduler;
    takt_lease *lease = &thread->lease;
    if (lease->time != takt_scheduler_turns(scheduler))
        lease->inner_accesses = 0;
    lease->time = takt_scheduler_turns(scheduler);
    lease->access_limit = takt_turn_accesses_left(scheduler);
    lease->position = takt_turn_inner_position(scheduler);
    lease->state = TAKT_LEASE_IN_STEP;
    takt_serial_leave(managed->serial);
    return true;
}

static void pause_at_access(takt_thread *thread, jobject monitor) {
    takt_managed_thread *managed = takt_managed_enter(thread);
    if (!managed)
        return;
    if (monitor)
        takt_monitors_pause(managed, monitor, TAKT_ENDING_PAUSED);
    else
        takt_managed_pause(managed, TAKT_ENDING_PAUSED);
    takt_serial_leave(managed->serial);
}

static void ignore(takt_thread *thread) {
    (void)thread;
}

static int64_t exchange(takt_serial *serial, int64_t value, takt_input_kind kind) {
    takt_input input = {.kind = kind, .value = value};
    if (takt_turn_expect_input(serial->scheduler, &input)) {
        if (kind == TAKT_INPUT_NAME && serial->recorded)
            input.value = takt_recorded_schedule_name(serial->recorded, input.value);
        takt_turn_keep_input(serial->scheduler, input);
    }
    return input.value;
}

static int64_t input(takt_thread *thread, takt_input_kind kind, int64_t real) {
    takt_managed_thread *managed = takt_managed_enter(thread);
    if (!managed)
        return real;
    takt_managed_catch_up_to_act(managed);
    int64_t value = exchange(managed->serial, real, kind);
    takt_serial_leave(managed->serial);
    return value;
}

static int64_t read_clock(takt_thread *thread, takt_clock_kind clock, int64_t real) {
    takt_managed_thread *managed = takt_managed_enter(thread);
    if (!managed)
        return real;
    takt_serial *serial = managed->serial;
    takt_managed_catch_up_to_act(managed);
    int64_t value =
        exchange(serial, serial->recorded ? real : takt_off_trace_clock(serial, clock, real),
                 takt_clock_input(clock));
    takt_off_trace_note_clock(serial, clock, value);
    takt_serial_leave(serial);
    return value;
}

static bool block(takt_thread *thread, const takt_wait *wait) {
    takt_managed_thread *managed = takt_managed_enter(thread);
    if (!managed)
        return true;
    takt_managed_catch_up(managed);
    bool must_throw = takt_off_trace_block(managed, wait);
    takt_serial_leave(managed->serial);
    return must_throw;
}

static void halting(takt_thread *thread) {
    block(thread, &(takt_wait){0});
}

static void refuse_input(takt_input_kind expected, takt_input_kind actual) {
    takt_managed_thread *managed = takt_managed_enter(takt_thread_current());
    if (!managed)
        return;
    takt_turn_refuse_input(managed->serial->scheduler, expected, actual);
    takt_serial_leave(managed->serial);
}

static int64_t initialiser_input(takt_id initialiser, uint64_t index, takt_input_kind kind,
                                 int64_t real) {
    if (!recorded || !takt_run_is_active(takt_run_current()))
        return real;
    const takt_input *stored =
        takt_recorded_schedule_initialiser_input(recorded, initialiser, index);
    if (stored && takt_input_fits(stored->kind, kind))
        return stored->value;
    if (stored)
        refuse_input(stored->kind, kind);
    else /* A run that has left its trace may initialise classes that the recording never did. */
        takt_trace_writer_step(takt_run_writer(takt_run_current()),
                               &(takt_step){.kind = TAKT_STEP_INITIALISER,
                                            .owner = initialiser,
                                            .ordinal = index,
                                            .input_count = 1,
                                            .inputs = &(takt_input){.kind = kind, .value = real}});
    return real;
}

static void merge_low_level(uint32_t stripe) {
    (void)stripe;
}

static const takt_order_backend parallel_replay = {
    .is_in_turn = is_in_turn,
    .renew_lease = renew_lease,
    .input = input,
    .clock = read_clock,
    .block = block,
    .unblock = ignore,
    .rest = ignore,
    .initialiser_input = initialiser_input,
    .merge_low_level = merge_low_level,
    .halting = halting,
};

/* The first is for timers, and for executors of no known kind. */
static takt_pool *pool_for(const takt_serial *serial, JNIEnv *jni, jobject executor) {
    takt_pool *pool = executor ? takt_pool_find(serial, jni, executor) : NULL;
    return pool ? pool : serial->pools;
}

/* Returns its id, or 0 if the work is no part of the order. */
static takt_id submit_task(takt_thread *thread, JNIEnv *jni, const takt_submission *task) {
    takt_managed_thread *managed =
        takt_order_has_effect_of(thread) ? takt_managed_enter(thread) : NULL;
    if (!managed)
        return 0;
    takt_serial *serial = managed->serial;
    takt_job *job = takt_job_new(serial, managed, jni, task->work, task->kind);
    takt_id id = job ? job->account.owner.id : 0;
    /* A deadline matters only to a run that may leave its trace. */
    uint64_t deadline_ns = takt_may_leave_trace(serial->options)
                               ? takt_clock_after(serial, (uint64_t)task->delay_ns, 1)
                               : 0;
    if (job && job->is_timer)
        takt_pool_set_timer(serial, serial->pools, job, deadline_ns, false);
    else if (job)
        takt_pool_add_task(serial, pool_for(serial, jni, task->executor), job);
    takt_serial_leave(serial);
    return id;
}

/* The trace says when a mailbox runs, so its first job is kept for all of its turns. */
static bool submit_mailbox(takt_thread *thread, JNIEnv *jni, const takt_submission *mailbox) {
    takt_actor *actor = mailbox->actor;
    if (!actor || actor->job)
        return true;
    takt_managed_thread *managed;
    takt_serial *serial = takt_serial_enter(thread, &managed);
    if (!serial)
        return false;
    actor->job = takt_mailbox_job_new(serial, jni, mailbox->work, actor->party);
    if (actor->job) {
        actor->job->is_kept = true;
        takt_scheduler_submit(serial->scheduler, actor->party,
                              pool_for(serial, jni, mailbox->executor)->jobs, actor->job, false);
    }
    takt_serial_leave(serial);
    return true;
}

static takt_id submit(takt_thread *thread, JNIEnv *jni, const takt_submission *submission) {
    return submission->kind == TAKT_STEP_MESSAGE ? submit_mailbox(thread, jni, submission)
                                                 : submit_task(thread, jni, submission);
}

static takt_park_course begin_park(takt_thread *thread, JNIEnv *jni, const takt_wait *wait) {
    takt_managed_thread *rider =
        takt_order_has_wait(thread, jni, wait) ? takt_managed_enter(thread) : NULL;
    if (!rider)
        return TAKT_PARK_LEFT_TO_JDK;
    takt_managed_catch_up(rider);
    takt_off_trace_begin_park(rider, wait);
    takt_serial_leave(rider->serial);
    return TAKT_PARK_UNMOUNTS;
}

static void halt(takt_thread *thread) {
    takt_order_halt(thread);
    takt_serial_halt(thread);
}

/* Only a replay that may leave its trace ever waits to be woken. */
static uint32_t needs(const takt_options *options) {
    return TAKT_NEEDS_EFFECTS | TAKT_NEEDS_SENDS_HELD | TAKT_NEEDS_SINGLE_STEPS |
           TAKT_NEEDS_TASKS_WRAPPED | TAKT_NEEDS_ACCESSES | TAKT_NEEDS_INPUTS_STORED |
           (takt_may_leave_trace(options) ? TAKT_NEEDS_WAKES : 0);
}

const takt_control_ops takt_parallel_replay_control = {
    TAKT_SERIAL_SLOTS,
    TAKT_ORDER_SLOTS,
    .needs = needs,
    .submit = submit,
    .pause_at_access = pause_at_access,
    .begin_park = begin_park,
    .begin_task = takt_serial_begin_bounce,
    .end_task = takt_serial_end_bounce,
    .halt = halt,
};

void takt_parallel_replay_load(takt_setup *setup) {
    takt_order = &parallel_replay;
    takt_dead_letters_load(setup);
}

takt_error takt_parallel_replay_begin(takt_serial *serial, JNIEnv *jni) {
    recorded = serial->recorded;
    takt_order_settle_processors();
    jclass bridge = takt_bridge_class("java/lang/TaktTask");
    jboolean has_stand_ins = takt_run_has(serial->run, TAKT_FEATURE_FORKS);
    jmethodID begin =
        (*jni)->GetStaticMethodID(jni, bridge, "beginReplay", "(Z)Ljava/lang/TaktWorker;");
    jobject worker =
        begin ? (*jni)->CallStaticObjectMethod(jni, bridge, begin, has_stand_ins) : NULL;
    if (takt_java_threw(jni) || !takt_pool_new(serial, jni, bridge, worker, UINT32_MAX, false))
        return takt_error_no_memory();
    /* The JVM brings the thread that ends it in its own time. */
    takt_scheduler_count_outsiders(serial->scheduler, 1);
    return takt_order_start_leases(jni, false);
}
