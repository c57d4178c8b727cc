#include "agent/control/none/none.h"

#include <stdlib.h>

#include "agent/core/threads.h"

static uint32_t needs(const takt_options *options) {
    (void)options;
    return TAKT_NEEDS_ONLY_TURNS;
}

static bool is_in_run(const takt_thread *thread) {
    return thread != NULL;
}

static bool spawn(takt_thread *thread, takt_actor *actor, takt_id *id) {
    (void)thread, (void)actor;
    *id = 0;
    return false;
}

static void begin_turn(takt_thread *thread, takt_actor *actor, bool is_system, takt_name name) {
    (void)actor, (void)is_system, (void)name;
    takt_account_settle(thread);
}

static void end_turn(takt_thread *thread, takt_actor *actor) {
    (void)actor;
    takt_account_settle(thread);
    takt_thread_leave(thread);
}

static void *begin_task(takt_thread *thread, JNIEnv *jni, jobject work, takt_id id,
                        takt_step_kind kind, takt_cause noted) {
    (void)noted;
    (void)work, (void)id, (void)kind;
    if (!thread || takt_account_of(thread) || takt_thread_is_virtual(jni))
        return NULL;
    takt_account *account = malloc(sizeof *account);
    if (account) {
        takt_account_init(account, takt_owner_next_id(&thread->own), takt_root_task());
        takt_account_enter(account, thread, 0);
    }
    return account;
}

static void end_task(takt_thread *thread, void *account) {
    end_turn(thread, NULL);
    free(account);
}

static void halt(takt_thread *thread) {
    (void)thread;
}

const takt_control_ops takt_no_control = {
    .needs = needs,
    .may_pause_jvm = true,
    .is_in_run = is_in_run,
    .spawn = spawn,
    .begin_turn = begin_turn,
    .end_turn = end_turn,
    .begin_task = begin_task,
    .end_task = end_task,
    .halt = halt,
};
