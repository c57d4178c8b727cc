#include "agent/hooks/akka/actor.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "agent/hooks/akka/behaviour.h"
#include "agent/hooks/akka/hooks.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"

static const takt_actor_host *host;

void takt_actors_set_host(const takt_actor_host *new_host) {
    host = new_host;
}

takt_step takt_actor_cause(takt_actor *actor, bool is_system, takt_name name) {
    takt_cause cause = actor->stamp;
    /* Only the message that creates an actor is put in its mailbox with no send. */
    if (!cause.sender && is_system && !actor->has_begun)
        cause = (takt_cause){actor->creator, actor->creation};
    actor->has_begun = true;
    return (takt_step){.kind = is_system ? TAKT_STEP_SYSTEM_MESSAGE : TAKT_STEP_MESSAGE,
                       .name = name,
                       .sender = cause.sender,
                       .ordinal = cause.ordinal};
}

static void describe(const takt_actor *actor) {
    takt_owner_description description = {.id = actor->account.owner.id,
                                          .kind = TAKT_OWNER_ACTOR,
                                          .creator = actor->creator,
                                          .path = actor->path,
                                          .system = takt_name_text(actor->system),
                                          .class_name = takt_name_text(actor->class_name)};
    if (host && host->describe)
        host->describe(&description);
    else
        takt_trace_writer_owner(takt_run_writer(takt_run_current()), &description);
}

static takt_id next_id_unscheduled(takt_actor *actor) {
    static atomic_uint_fast64_t made_by_nobody;
    takt_thread *thread = takt_thread_current();
    takt_owner *creator = thread ? takt_thread_creator(thread) : NULL;
    actor->creator = creator ? creator->id : 0;
    return creator ? takt_owner_next_id(creator) : takt_hash_pair(0, ++made_by_nobody);
}

/* 0 when memory runs out; the actor's work is then its thread's. */
static jlong JNICALL create(JNIEnv *jni, jclass bridge, jstring path, jstring system,
                            jint class_name) {
    (void)bridge;
    size_t size = (size_t)(*jni)->GetStringUTFLength(jni, path) + 1;
    takt_actor *actor = calloc(1, sizeof *actor + size);
    if (!actor)
        return 0;
    (*jni)->GetStringUTFRegion(jni, path, 0, (*jni)->GetStringLength(jni, path), actor->path);
    actor->system = takt_name_of_string(jni, system);
    actor->class_name = (takt_name)class_name;

    takt_id id;
    if (!host || !host->welcome(actor, &id))
        id = next_id_unscheduled(actor);
    takt_account_init(&actor->account, id, takt_root_actor(actor->class_name));
    actor->account.totals = takt_actor_totals_new(id);
    actor->account.path = actor->path;
    describe(actor);
    return takt_to_handle(actor);
}

static jlong JNICALL id_of(JNIEnv *jni, jclass bridge, jlong handle) {
    (void)jni, (void)bridge;
    const takt_actor *actor = takt_from_handle(handle);
    return actor ? (jlong)actor->account.owner.id : 0;
}

static void JNICALL set_class(JNIEnv *jni, jclass bridge, jlong handle, jint class_name) {
    (void)jni, (void)bridge;
    takt_actor *actor = takt_from_handle(handle);
    if (actor->class_name == (takt_name)class_name)
        return;
    actor->class_name = (takt_name)class_name;
    takt_owner_set_root(&actor->account.owner, takt_root_actor(actor->class_name));
    describe(actor);
}

static jint JNICALL behaviour_class(JNIEnv *jni, jclass bridge, jobject arguments) {
    (void)bridge;
    return (jint)takt_behaviour_class(jni, arguments);
}

/* Returns whether a turn began. */
static jboolean JNICALL begin_turn(JNIEnv *jni, jclass bridge, jlong context, jlong handle,
                                   jobject carrier, jboolean is_system, jint message, jlong sender,
                                   jlong ordinal) {
    (void)jni, (void)bridge;
    takt_actor *actor = takt_from_handle(handle);
    takt_thread *thread = takt_from_handle(context);
    if (!thread || thread->is_virtual)
        return false;
    actor->stamp = (takt_cause){(takt_id)sender, (uint64_t)ordinal};
    if (host)
        host->begin_turn(actor, thread, carrier, is_system, (takt_name)message);
    else
        takt_account_settle(thread);
    takt_account_enter(&actor->account, thread, (takt_name)message);
    return true;
}

static void JNICALL end_turn(JNIEnv *jni, jclass bridge, jlong context, jlong handle,
                             jboolean is_dead) {
    (void)jni, (void)bridge;
    takt_actor *actor = takt_from_handle(handle);
    takt_thread *thread = takt_from_handle(context);
    actor->is_dead = is_dead;
    if (host) {
        host->end_turn(actor, thread);
    } else {
        takt_account_settle(thread);
        takt_thread_leave(thread);
    }
    if (is_dead) {
        takt_actor_totals_free(actor->account.totals);
        free(actor);
    }
}

static void JNICALL rename_message(JNIEnv *jni, jclass bridge, jint message) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_thread_current();
    takt_account *account = thread ? takt_account_of(thread) : NULL;
    if (!account || !account->message || account->is_turn_counted ||
        account->message == (takt_name)message)
        return;
    account->message = (takt_name)message;
    if (host)
        host->unwrap(thread, account->message);
}

/* In a run with no schedule, a dispatcher's task is a turn all the same. Returns its account. */
static jlong JNICALL begin_task(JNIEnv *jni, jclass bridge) {
    (void)bridge;
    takt_thread *thread = takt_thread_current();
    if (!thread || takt_account_of(thread) || takt_thread_is_virtual(jni))
        return 0;
    takt_account *account = malloc(sizeof *account);
    if (!account)
        return 0;
    takt_account_init(account, takt_owner_next_id(&thread->own), takt_root_task());
    takt_account_enter(account, thread, 0);
    return takt_to_handle(account);
}

static void JNICALL end_task(JNIEnv *jni, jclass bridge, jlong handle) {
    (void)jni, (void)bridge;
    if (!handle)
        return;
    takt_account_settle(takt_thread_current());
    takt_thread_leave(takt_thread_current());
    free(takt_from_handle(handle));
}

static const JNINativeMethod natives[] = {
    TAKT_NATIVE("create", "(Ljava/lang/String;Ljava/lang/String;I)J", create),
    TAKT_NATIVE("idOf", "(J)J", id_of),
    TAKT_NATIVE("setClass", "(JI)V", set_class),
    TAKT_NATIVE("behaviourClass", "(Ljava/lang/Object;)I", behaviour_class),
    TAKT_NATIVE("beginTurn", "(JJLjava/lang/Object;ZIJJ)Z", begin_turn),
    TAKT_NATIVE("endTurn", "(JJZ)V", end_turn),
    TAKT_NATIVE("renameMessage", "(I)V", rename_message),
    TAKT_NATIVE("beginTask", "()J", begin_task),
    TAKT_NATIVE("endTask", "(J)V", end_task),
};

static bool load(takt_setup *setup) {
    takt_actor_hooks_load(setup);
    takt_setup_natives(setup, "java/lang/TaktActors", natives, TAKT_COUNT(natives));
    return true;
}

const takt_part takt_actors_part = {.load = load,
                                    .run_begin = takt_actor_hooks_check_trace,
                                    .withholds_rows = takt_actor_hooks_are_unfit,
                                    .class_rewritten = takt_actor_hooks_check};
