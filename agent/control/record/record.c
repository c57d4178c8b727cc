/* The part that records a parallel run: its threads, and the turns of its actors and tasks. */
#include <stdlib.h>

#include "agent/control/record/lane.h"
#include "agent/control/record/limit.h"
#include "agent/control/serial/exit.h"
#include "agent/control/serial/threads.h"
#include "agent/core/stamp.h"
#include "agent/core/threads.h"
#include "agent/hooks/akka/actor.h"
#include "agent/hooks/jdk/clock.h"
#include "agent/hooks/jdk/io.h"
#include "agent/hooks/jdk/sections.h"
#include "agent/host/suites/suites.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"

enum {
    ORDINAL_BITS = 48
};

static void(JNICALL *real_start)(JNIEnv *, jobject);

static bool reads_clocks; /* for a replay, which a window never has */

static const takt_hook hooks[] = {TAKT_EXIT_HOOKS};

/* A task, a timer or a dead letter, while it runs. */
typedef struct running_task {
    takt_account account;
    takt_lane_turn turn;
    bool has_bounced;
} running_task;

static void intrusion(const char *what) {
    if (!takt_lanes_are_recording())
        return;
    takt_buffer name = {0};
    takt_thread_append_name(&name, NULL);
    takt_run_uncontrolled(takt_run_current(), "thread",
                          "thread \"%s\", which takt does not record, %s", takt_buffer_text(&name),
                          what);
    takt_buffer_free(&name);
}

static takt_cause note(takt_thread *thread, takt_effect effect) {
    takt_lane *lane = thread->scheduler;
    return (takt_cause){.sender = lane->turn->owner->id, .ordinal = takt_lane_note(lane, effect)};
}

static void describe(const takt_owner_description *owner) {
    takt_thread *thread = takt_thread_current();
    takt_lane *lane = thread ? takt_lane_of(thread) : NULL;
    if (lane)
        takt_lane_describe(lane, owner);
}

static void begin_thread(takt_lane *lane, takt_owner *owner, takt_step_kind kind) {
    takt_buffer name = {0};
    takt_thread_append_name(&name, NULL);
    describe(&(takt_owner_description){.id = owner->id,
                                       .kind = TAKT_OWNER_THREAD,
                                       .creator = lane->thread->creator,
                                       .path = takt_buffer_text(&name)});
    takt_buffer_free(&name);
    takt_step cause = {.kind = kind, .sender = lane->starter, .ordinal = lane->start_ordinal};
    takt_lane_begin_turn(lane, &lane->own_turn, owner, &cause, TAKT_ENDING_PAUSED);
}

static void JNICALL start(JNIEnv *jni, jobject object) {
    takt_thread *thread = takt_thread_of(jni, object);
    takt_thread *creator = thread && thread->creator && takt_is_program_thread(thread)
                               ? takt_order_thread_for_effect()
                               : NULL;
    takt_lane *lane = creator ? takt_lane_of(thread) : NULL;
    if (lane) {
        takt_cause cause =
            note(creator, (takt_effect){.kind = TAKT_EFFECT_THREAD, .target = thread->own.id});
        lane->starter = cause.sender;
        lane->start_ordinal = cause.ordinal;
    }
    real_start(jni, object);
}

static void thread_start(takt_thread *thread) {
    if (thread->scheduler)
        begin_thread(thread->scheduler, &thread->own, TAKT_STEP_THREAD);
}

static void thread_end(takt_thread *thread) {
    takt_lane *lane = thread->scheduler;
    if (!lane)
        return;
    if (lane->turn)
        takt_lane_end_turn(lane);
    takt_lane_free(lane);
}

static jboolean JNICALL exiting(JNIEnv *jni, jclass bridge, jint status) {
    (void)jni, (void)bridge;
    static atomic_flag is_exiting = ATOMIC_FLAG_INIT;
    takt_thread *thread = takt_thread_current();
    bool is_first = !atomic_flag_test_and_set(&is_exiting);
    if (!is_first && !(thread && takt_recorder.is_in_turn(thread)) && takt_lanes_are_recording())
        takt_await_halt();
    takt_lane *lane =
        thread && is_first && takt_lanes_are_recording() ? takt_lane_of(thread) : NULL;
    if (!lane || lane->turn)
        return false;
    int signal = takt_signal_of_status(status);
    if (!signal && status != TAKT_NO_STATUS)
        intrusion("ended the JVM");
    takt_owner_init(&lane->adopted, takt_exit_id(signal), takt_root_thread("exit"));
    takt_thread_enter(thread, &lane->adopted);
    lane->start_ordinal = (uint64_t)signal;
    begin_thread(lane, &lane->adopted, signal ? TAKT_STEP_SIGNAL : TAKT_STEP_THREAD);
    return false;
}

static bool welcome(takt_actor *actor, takt_id *id) {
    takt_thread *creator = takt_order_thread_for_effect();
    if (!creator) {
        intrusion("created an actor");
        return false;
    }
    *id = takt_owner_next_id(creator->acting);
    takt_cause cause = note(creator, (takt_effect){.kind = TAKT_EFFECT_ACTOR, .target = *id});
    actor->creator = cause.sender;
    actor->creation = cause.ordinal;
    return true;
}

static void begin_turn(takt_actor *actor, takt_thread *thread, jobject carrier, bool is_system,
                       takt_name name) {
    (void)carrier;
    takt_lane *lane = takt_lane_of(thread);
    actor->is_scheduled = lane != NULL;
    if (!lane)
        return;
    takt_step cause = takt_actor_cause(actor, is_system, name);
    takt_lane_begin_turn(lane, &actor->turn, &actor->account.owner, &cause, TAKT_ENDING_NESTED);
}

static void end_turn(takt_actor *actor, takt_thread *thread) {
    takt_lane *lane = thread->scheduler;
    if (actor->is_scheduled && actor->is_dead) {
        takt_lane_resume(lane);
        lane->step.stops = true;
    }
    if (actor->is_scheduled)
        takt_lane_end_turn(lane);
    if (!takt_lanes_are_recording())
        takt_account_settle(thread);
    takt_thread_leave(thread);
    if (actor->is_scheduled)
        takt_lane_resume(lane);
}

static void unwrap(takt_thread *thread, takt_name name) {
    takt_lane *lane = thread->scheduler;
    if (lane && lane->is_open)
        lane->step.unwrapped = name;
}

static const takt_actor_host host = {.welcome = welcome,
                                     .describe = describe,
                                     .begin_turn = begin_turn,
                                     .unwrap = unwrap,
                                     .end_turn = end_turn};

static jboolean JNICALL send(JNIEnv *jni, jclass bridge, jobject cell, jobject carrier,
                             jboolean is_system, jlong target, jint name) {
    (void)bridge, (void)cell;
    takt_thread *thread = takt_order_thread_for_effect();
    if (!thread) {
        intrusion("sent a message");
        return false;
    }
    const takt_lane *lane = thread->scheduler;
    if (lane->forwarding && takt_stamp_read(jni, carrier).sender)
        return false;
    takt_effect effect = {.kind = is_system ? TAKT_EFFECT_SYSTEM_SEND : TAKT_EFFECT_SEND,
                          .name = (takt_name)name,
                          .target = (takt_id)target};
    takt_stamp_write(jni, carrier, note(thread, effect));
    return false;
}

/* The common case of `send`. Returns the ordinal, or 0 unless `sender` is in an ordinary turn. */
static jlong JNICALL note_send(JNIEnv *jni, jclass bridge, jlong context, jlong sender,
                               jlong target, jboolean is_system, jint name) {
    (void)jni, (void)bridge;
    const takt_thread *thread = takt_from_handle(context);
    takt_lane *lane = thread ? thread->scheduler : NULL;
    if (!lane || !lane->turn || lane->turn->owner->id != (takt_id)sender || lane->forwarding ||
        thread->aside || thread->initialising || !takt_lane_is_recorded(lane))
        return 0;
    return (jlong)takt_lane_note(
        lane, (takt_effect){.kind = is_system ? TAKT_EFFECT_SYSTEM_SEND : TAKT_EFFECT_SEND,
                            .name = (takt_name)name,
                            .target = (takt_id)target});
}

static void JNICALL send_to_nobody(JNIEnv *jni, jclass bridge, jboolean is_reply, jint name) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_order_thread_for_effect();
    if (thread)
        note(thread, (takt_effect){.kind = is_reply ? TAKT_EFFECT_REPLY : TAKT_EFFECT_DEAD_LETTER,
                                   .name = (takt_name)name});
    else if (is_reply)
        intrusion("answered an ask");
}

static jlong JNICALL forwarding(JNIEnv *jni, jclass bridge, jint change) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_thread_current();
    takt_lane *lane = thread ? thread->scheduler : NULL;
    if (!lane)
        return 0;
    lane->forwarding += (uint32_t)change;
    return change;
}

/* In the top bits of a task's or timer's stamp, since it may come due during a later suite. */
static uint64_t mark_of_run(void) {
    return (uint64_t)takt_suites_count() << ORDINAL_BITS;
}

/* A pool may have had the thread since before the suite began. NULL for a virtual thread, which may
 * end a task on another carrier than it began on. */
static takt_thread *worker(JNIEnv *jni) {
    if (takt_thread_is_virtual(jni))
        return NULL;
    jthread object;
    if (!takt_thread_current() && takt_suites_are_hosted() && takt_lanes_are_recording() &&
        TAKT_JVMTI(GetCurrentThread, &object) == JVMTI_ERROR_NONE)
        return takt_threads_arrive(jni, object);
    return takt_thread_current();
}

/* Stamps a task or timer that the program has made, and returns its id; 0 for any other. */
static jlong JNICALL note_task(JNIEnv *jni, jclass bridge, jobject work, jboolean is_timer) {
    (void)bridge;
    takt_thread *thread = takt_order_thread_for_effect();
    if (!thread)
        return 0;
    takt_effect effect = {.kind = is_timer ? TAKT_EFFECT_TIMER : TAKT_EFFECT_TASK,
                          .target = takt_owner_next_id(thread->acting)};
    takt_cause cause = note(thread, effect);
    cause.ordinal ^= mark_of_run();
    takt_stamp_write(jni, work, cause);
    if (is_timer)
        takt_limit_count_alarm(1);
    return (jlong)effect.target;
}

/* Whether the message was turned away inside its own send. One to the sender itself may instead be
 * what its mailbox held as it stopped. */
static bool has_bounced(const takt_lane *lane, takt_cause stamp) {
    const takt_step *step = &lane->step;
    return lane->turn && lane->is_open && takt_lane_is_recorded(lane) && takt_order_thread() &&
           step->owner == stamp.sender && step->effect_count &&
           lane->turn->owner->effects == stamp.ordinal &&
           step->effects[step->effect_count - 1].target != stamp.sender;
}

/* Returns what end_task needs. A dead letter has no id until now. */
static jlong JNICALL begin_task(JNIEnv *jni, jclass bridge, jobject work, jlong id,
                                jboolean is_timer) {
    (void)bridge;
    takt_thread *thread = worker(jni);
    takt_lane *lane = thread && takt_lanes_are_recording() ? takt_lane_of(thread) : NULL;
    takt_cause stamp = takt_stamp_read(jni, work);
    if (id)
        stamp.ordinal ^= mark_of_run();
    bool is_of_run = stamp.sender && stamp.ordinal >> ORDINAL_BITS == 0;
    running_task *running = lane && is_of_run ? malloc(sizeof *running) : NULL;
    if (!running)
        return 0;
    takt_step cause = {.kind = is_timer ? TAKT_STEP_TIMER : TAKT_STEP_TASK,
                       .sender = stamp.sender,
                       .ordinal = stamp.ordinal};
    running->has_bounced = !id && has_bounced(lane, stamp);
    if (running->has_bounced)
        lane->step.bounces = true;
    if (!id) {
        cause.kind = TAKT_STEP_DEAD_LETTER;
        id = (jlong)takt_dead_letter_id(stamp.sender, stamp.ordinal);
    }
    takt_account_init(&running->account, (takt_id)id, takt_root_task());
    takt_lane_begin_turn(lane, &running->turn, &running->account.owner, &cause, TAKT_ENDING_PAUSED);
    takt_account_enter(&running->account, thread, 0);
    return takt_to_handle(running);
}

static void JNICALL end_task(JNIEnv *jni, jclass bridge, jlong handle) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_thread_current();
    takt_lane_end_turn(thread->scheduler);
    takt_thread_leave(thread);
    /* A replay stops here too, so others must follow this point for the monitors that it holds. */
    running_task *running = takt_from_handle(handle);
    if (running->has_bounced)
        takt_lane_resume(thread->scheduler);
    free(running);
}

static void JNICALL timer_ended(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_limit_count_alarm(-1);
}

static const JNINativeMethod mail_natives[] = {
    TAKT_NATIVE("send", "(Ljava/lang/Object;Ljava/lang/Object;ZJI)Z", send),
    TAKT_NATIVE("noteSend", "(JJJZI)J", note_send),
    TAKT_NATIVE("sendToNobody", "(ZI)V", send_to_nobody),
    TAKT_NATIVE("forwarding", "(I)J", forwarding),
};

static const JNINativeMethod task_natives[] = {
    TAKT_NATIVE("note", "(Ljava/lang/Object;Z)J", note_task),
    TAKT_NATIVE("begin", "(Ljava/lang/Object;JZ)J", begin_task),
    TAKT_NATIVE("timerEnded", "()V", timer_ended),
    TAKT_NATIVE("end", "(J)V", end_task),
};

static const JNINativeMethod exit_natives[] = {TAKT_NATIVE("beginExit", "(I)Z", exiting)};

static bool load(takt_setup *setup) {
    if (takt_setup_options(setup)->mode != TAKT_MODE_RECORD)
        return false;
    takt_java_load(setup);
    takt_lanes_load();
    takt_order_load(setup, &takt_recorder);
    reads_clocks = !takt_options_have_window(takt_setup_options(setup));
    if (reads_clocks)
        takt_clock_load(setup);
    takt_io_load(setup);
    takt_actors_set_host(&host);
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_natives(setup, "java/lang/TaktMail", mail_natives, TAKT_COUNT(mail_natives));
    takt_setup_natives(setup, "java/lang/TaktTask", task_natives, TAKT_COUNT(task_natives));
    takt_setup_natives(setup, "java/lang/TaktSerial", exit_natives, TAKT_COUNT(exit_natives));
    return true;
}

static void *native_bound(const takt_native_binding *binding) {
    static const takt_native_swap swap = {"java/lang/Thread", "start0", (void *)start,
                                          (void **)&real_start};
    void *replacement = takt_native_swap_find(&swap, 1, binding);
    if (!replacement)
        replacement = takt_order_bind(binding);
    return replacement || !reads_clocks ? replacement : takt_clock_bind(binding);
}

static takt_error begin(takt_run *run, takt_thread *main_thread) {
    takt_error error = takt_java_find(main_thread->jni);
    if (!error)
        error = takt_lanes_begin(run);
    takt_lane *lane = error ? NULL : takt_lane_of(main_thread);
    if (!lane)
        return error ? error : takt_error_no_memory();
    if (reads_clocks)
        takt_clock_settle_processors();
    begin_thread(lane, &main_thread->own, TAKT_STEP_THREAD);
    return TAKT_OK;
}

static void end(takt_run *run, JNIEnv *jni, takt_conclusion *conclusion) {
    (void)jni, (void)conclusion;
    takt_run_set_turn(run, takt_lanes_finish());
}

const takt_part takt_record_part = {
    .load = load,
    .native_bound = native_bound,
    .run_begin = begin,
    .run_end = end,
    .run_flush = takt_limit_check,
    .thread_start = thread_start,
    .thread_end = thread_end,
};
