#include "agent/control/serial/retrace.h"

#include "agent/control/order/order.h"
#include "agent/control/serial/baton.h"
#include "agent/control/serial/crew.h"
#include "agent/control/serial/dead_letters.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/script.h"
#include "agent/control/serial/unscripted.h"
#include "agent/control/serial/virtual_time.h"
#include "agent/hooks/akka/actor.h"
#include "agent/jvm/bridge.h"
#include "agent/jvm/java.h"

/* The script of the run that is under way, for initialisers, which may run on any thread. */
static takt_script *script;

static bool is_in_turn(const takt_thread *thread) {
    const takt_runner *runner = thread->scheduler;
    return runner && !runner->delivering && runner->role != TAKT_RUNNER_CONDUCTOR &&
           (runner->role == TAKT_RUNNER_THREAD || takt_account_of(thread));
}

static void reach_access(jobject monitor) {
    takt_runner *runner = takt_runner_enter();
    if (!runner)
        return;
    while (takt_turn_reach_access(runner->serial->scheduler)) {
        if (monitor)
            takt_monitors_pause(runner, monitor, TAKT_ENDING_PAUSED);
        else
            takt_runner_pause(runner, TAKT_ENDING_PAUSED);
    }
    takt_serial_leave(runner->serial);
}

static void begin_section(takt_thread *thread, uint32_t stripe, bool is_write) {
    (void)thread, (void)stripe, (void)is_write;
    reach_access(NULL);
}

static void ignore(takt_thread *thread) {
    (void)thread;
}

/* If the pause belongs before the monitor was taken, the thread lets go of it meanwhile. */
static void locked(takt_thread *thread, jobject monitor, uint32_t stripe) {
    (void)thread, (void)stripe;
    reach_access(monitor);
}

static int64_t exchange(takt_serial *serial, int64_t value, takt_input_kind kind) {
    takt_input input = {.kind = kind, .value = value};
    if (takt_turn_expect_input(serial->scheduler, &input)) {
        if (kind == TAKT_INPUT_NAME && serial->script)
            input.value = takt_script_name(serial->script, input.value);
        takt_turn_keep_input(serial->scheduler, input);
    }
    return input.value;
}

static int64_t serve(int64_t real, takt_input_kind kind) {
    takt_runner *runner = takt_runner_enter();
    if (!runner)
        return real;
    takt_runner_catch_up_to_act(runner);
    int64_t value = exchange(runner->serial, real, kind);
    takt_serial_leave(runner->serial);
    return value;
}

static int64_t read_clock(takt_clock_kind clock, int64_t real) {
    takt_runner *runner = takt_runner_enter();
    if (!runner)
        return real;
    takt_serial *serial = runner->serial;
    takt_runner_catch_up_to_act(runner);
    int64_t value =
        exchange(serial, serial->script ? real : takt_unscripted_clock(serial, clock, real),
                 takt_clock_input(clock));
    takt_unscripted_note_clock(serial, clock, value);
    takt_serial_leave(serial);
    return value;
}

static int64_t input(takt_thread *thread, takt_input_kind kind, int64_t real) {
    (void)thread;
    return serve(real, kind);
}

static takt_name name_input(takt_thread *thread, takt_name real) {
    (void)thread;
    return (takt_name)serve(real, TAKT_INPUT_NAME);
}

static void printed(takt_thread *thread, uint64_t hash) {
    (void)thread;
    serve((int64_t)hash, TAKT_INPUT_PRINTED);
}

static bool block(takt_thread *thread, takt_order_wait wait) {
    (void)thread;
    takt_runner *runner = takt_runner_enter();
    if (!runner)
        return true;
    takt_runner_catch_up(runner);
    bool must_throw = takt_unscripted_block(runner, wait);
    takt_serial_leave(runner->serial);
    return must_throw;
}

static void halting(takt_thread *thread) {
    block(thread, (takt_order_wait){0});
}

static void refuse_input(takt_input_kind expected, takt_input_kind actual) {
    takt_runner *runner = takt_runner_enter();
    if (!runner)
        return;
    takt_turn_refuse_input(runner->serial->scheduler, expected, actual);
    takt_serial_leave(runner->serial);
}

static int64_t initialiser_input(takt_id initialiser, uint64_t index, takt_input_kind kind,
                                 int64_t real) {
    if (!script || !takt_run_is_active(takt_run_current()))
        return real;
    const takt_input *stored = takt_script_initialiser_input(script, initialiser, index);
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

static const takt_order_backend retracer = {
    .is_in_turn = is_in_turn,
    .begin_section = begin_section,
    .end_section = ignore,
    .locked = locked,
    .input = input,
    .clock = read_clock,
    .name_input = name_input,
    .printed = printed,
    .block = block,
    .unblock = ignore,
    .rest = ignore,
    .initialiser_input = initialiser_input,
    .merge_low_level = merge_low_level,
    .halting = halting,
};

/* Returns its id, or 0 if the work is no part of the order. */
static takt_id submit_task(JNIEnv *jni, jobject work, takt_step_kind kind, jlong delay_ns) {
    takt_runner *runner = takt_order_thread_for_effect() ? takt_runner_enter() : NULL;
    if (!runner)
        return 0;
    takt_serial *serial = runner->serial;
    takt_job *job = takt_job_new(serial, runner, jni, work, kind);
    takt_id id = job ? job->account.owner.id : 0;
    /* A deadline matters only to a run that may leave its trace. */
    uint64_t deadline_ns =
        serial->options->listen ? takt_clock_after(serial, (uint64_t)delay_ns, 1) : 0;
    if (job && job->is_timer)
        takt_crew_set_timer(serial, serial->crews, job, deadline_ns, false);
    else if (job)
        takt_scheduler_submit(serial->scheduler, job->party, serial->crews->pool, job, false);
    takt_serial_leave(serial);
    return id;
}

static jboolean JNICALL submit(JNIEnv *jni, jclass bridge, jobject work) {
    (void)bridge;
    return submit_task(jni, work, TAKT_STEP_TASK, 0) != 0;
}

static jlong JNICALL set_timer(JNIEnv *jni, jclass bridge, jobject timer, jlong delay_ns) {
    (void)bridge;
    return (jlong)submit_task(jni, timer, TAKT_STEP_TIMER, delay_ns);
}

/* The trace says when a mailbox runs, so its first job is kept for all of its turns. */
static jboolean JNICALL submit_mailbox(JNIEnv *jni, jclass bridge, jobject mailbox, jlong handle) {
    (void)bridge;
    takt_actor *actor = takt_from_handle(handle);
    if (!actor || actor->job)
        return true;
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(&runner);
    if (!serial)
        return false;
    actor->job = takt_mailbox_job_new(serial, jni, mailbox, actor->party);
    if (actor->job) {
        actor->job->is_kept = true;
        takt_scheduler_submit(serial->scheduler, actor->party, serial->crews->pool, actor->job,
                              false);
    }
    takt_serial_leave(serial);
    return true;
}

static const JNINativeMethod natives[] = {
    TAKT_NATIVE("submit", "(Ljava/lang/Object;)Z", submit),
    TAKT_NATIVE("submitMailbox", "(Ljava/lang/Object;J)Z", submit_mailbox),
    TAKT_NATIVE("setTimer", "(Ljava/lang/Object;J)J", set_timer),
};

void takt_retrace_load(takt_setup *setup) {
    takt_order_load(setup, &retracer);
    takt_dead_letters_load(setup);
    takt_setup_natives(setup, "java/lang/TaktTask", natives, TAKT_COUNT(natives));
}

takt_error takt_retrace_begin(takt_serial *serial, JNIEnv *jni) {
    script = serial->script;
    jclass bridge = takt_bridge_class("java/lang/TaktTask");
    jmethodID begin =
        (*jni)->GetStaticMethodID(jni, bridge, "beginReplay", "()Ljava/lang/TaktCarrier;");
    jobject carrier = begin ? (*jni)->CallStaticObjectMethod(jni, bridge, begin) : NULL;
    if (takt_java_threw(jni) || !takt_crew_new(serial, jni, bridge, carrier, UINT32_MAX, false))
        return takt_error_no_memory();
    /* The JVM brings the thread that ends it in its own time. */
    takt_scheduler_count_outsiders(serial->scheduler, 1);
    return TAKT_OK;
}
