#include "agent/core/threads.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "agent/core/counter.h"
#include "agent/core/part.h"
#include "agent/core/roles.h"
#include "agent/core/setup.h"
#include "agent/core/thread_ids.h"
#include "agent/core/virtual_threads.h"
#include "agent/jvm/bridge.h"
#include "agent/jvm/fields.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "base/lock.h"
#include "base/real_time.h"

_Thread_local takt_thread *takt_thread_running;

enum {
    STRANGER_BUCKETS = 1024
};

static struct {
    takt_lock lock;
    takt_thread *first;
    uint64_t strangers[STRANGER_BUCKETS]; /* how many have come, by the hash of their names */
} running = {.lock = TAKT_LOCK(THREADS)};

_Static_assert(offsetof(takt_thread, lease.stamp_ordinal) == 160,
               "TaktLease.java has another layout");

void takt_thread_take_over_turns(takt_thread *thread) {
    takt_the_control->take_over_turns(thread);
}

takt_thread *takt_thread_of(JNIEnv *jni, jthread object) {
    /* The JVM starts its first threads before the field has been looked up. */
    jlong context =
        takt_fields.context ? (*jni)->GetLongField(jni, object, takt_fields.context) : 0;
    return (takt_thread *)(intptr_t)context;
}

/* A thread without a creator is named by its name, and by how many had that name before. */
static takt_id stranger_id(const char *name) {
    uint64_t hash = takt_hash_text(name, strlen(name));
    takt_acquire(&running.lock);
    uint64_t ordinal = ++running.strangers[hash % STRANGER_BUCKETS];
    takt_release(&running.lock);
    return takt_hash_pair(hash, ordinal);
}

static takt_thread *new_context(JNIEnv *jni, jthread object, takt_owner *creator) {
    takt_thread *thread = calloc(1, sizeof *thread);
    if (!thread || !(thread->object = (*jni)->NewGlobalRef(jni, object))) {
        free(thread);
        return NULL;
    }
    jvmtiThreadInfo info = {0};
    TAKT_JVMTI(GetThreadInfo, object, &info);
    const char *name = info.name && *info.name ? info.name : "unnamed";
    /* A suite may begin on any of its tool's threads. */
    if (!creator && !takt_run_is_active(takt_run_current()))
        name = "main";
    takt_owner_init(&thread->own, creator ? takt_owner_next_id(creator) : stranger_id(name),
                    takt_root_thread(name));
    if (creator) {
        thread->creator = creator->id;
        thread->creation = creator->ordinal;
    }
    thread->owner = thread->acting = thread->payer = &thread->own;
    takt_jvm_release(info.name);
    (*jni)->DeleteLocalRef(jni, info.thread_group);
    (*jni)->DeleteLocalRef(jni, info.context_class_loader);
    (*jni)->SetLongField(jni, object, takt_fields.context, (jlong)(intptr_t)thread);
    return thread;
}

void takt_threads_start_running(takt_thread *thread, JNIEnv *jni, bool counted) {
    thread->jni = jni;
    thread->is_program = counted;
    takt_roles_start(thread);
    takt_counter_start(thread, counted);
    takt_acquire(&running.lock);
    thread->next = running.first;
    if (running.first)
        running.first->previous = thread;
    running.first = thread;
    takt_release(&running.lock);
}

takt_thread *takt_threads_arrive(JNIEnv *jni, jthread object) {
    takt_thread *thread = takt_thread_of(jni, object);
    /* What class loading or the JVM's own threads start is no part of the program; a thread that
     * native code attaches is, unless it would run outside a schedule. */
    takt_run *run = takt_run_current();
    bool is_main = !takt_run_is_active(run);
    bool counted = thread ? thread->creator != 0 : is_main || !takt_the_control->has_schedule;
    if (!thread)
        thread = new_context(jni, object, NULL);
    if (thread)
        takt_threads_start_running(thread, jni, counted);
    return takt_thread_running = thread;
}

static void free_unused(JNIEnv *jni, takt_thread *unused) {
    (*jni)->SetLongField(jni, unused->object, takt_fields.context, 0);
    (*jni)->DeleteGlobalRef(jni, unused->object);
    free(unused);
}

void takt_threads_forget(JNIEnv *jni, jthread object) {
    takt_thread *unused = takt_thread_of(jni, object);
    if (unused && !unused->jni && !unused->scheduler)
        free_unused(jni, unused);
}

void takt_threads_depart(takt_thread *thread) {
    JNIEnv *jni = thread->jni;
    for (size_t i = takt_loaded_part_count(); i-- > 0;)
        if (takt_loaded_part(i)->thread_depart)
            takt_loaded_part(i)->thread_depart(thread);
    takt_acquire(&running.lock);
    *(thread->previous ? &thread->previous->next : &running.first) = thread->next;
    if (thread->next)
        thread->next->previous = thread->previous;
    takt_release(&running.lock);

    if (takt_thread_running == thread)
        takt_thread_running = NULL;
    (*jni)->SetLongField(jni, thread->object, takt_fields.context, 0);
    (*jni)->DeleteGlobalRef(jni, thread->object);
    takt_roles_free(thread);
    free(thread->lease.turns);
    free(thread->walk_room);
    free(thread);
}

takt_thread *takt_threads_adopt_main(JNIEnv *jni) {
    if (takt_thread_current())
        takt_threads_depart(takt_thread_running);
    takt_acquire(&running.lock);
    memset(running.strangers, 0, sizeof running.strangers);
    takt_release(&running.lock);

    jthread object = NULL;
    TAKT_JVMTI(GetCurrentThread, &object);
    takt_thread *unused = takt_thread_of(jni, object);
    if (unused)
        free_unused(jni, unused);
    takt_thread *thread = takt_threads_arrive(jni, object);
    (*jni)->DeleteLocalRef(jni, object);
    jclass takt = takt_bridge_class("java/lang/Takt");
    (*jni)->SetStaticBooleanField(jni, takt, (*jni)->GetStaticFieldID(jni, takt, "started", "Z"),
                                  JNI_TRUE);
    return thread;
}

void takt_threads_announce(takt_thread *thread) {
    for (size_t i = 0; i < takt_loaded_part_count(); i++)
        if (takt_loaded_part(i)->thread_start)
            takt_loaded_part(i)->thread_start(thread);
}

void takt_threads_announce_end(takt_thread *thread) {
    for (size_t i = takt_loaded_part_count(); i-- > 0;)
        if (takt_loaded_part(i)->thread_end)
            takt_loaded_part(i)->thread_end(thread);
}

void takt_threads_end(takt_thread *thread) {
    takt_threads_announce_end(thread);
    takt_threads_depart(thread);
}

void takt_threads_visit(void (*visit)(takt_thread *thread, void *context), void *context) {
    takt_acquire(&running.lock);
    for (takt_thread *thread = running.first; thread; thread = thread->next)
        visit(thread, context);
    takt_release(&running.lock);
}

static void note_if_leaving(takt_thread *thread, void *is_any) {
    *(bool *)is_any |= !thread->stays;
}

bool takt_threads_await_departures(uint64_t patience_ns) {
    uint64_t limit = takt_real_time_ns() + patience_ns;
    for (;;) {
        bool is_any_leaving = false;
        takt_threads_visit(note_if_leaving, &is_any_leaving);
        if (!is_any_leaving || takt_real_time_ns() > limit)
            return !is_any_leaving;
        sched_yield();
    }
}

static bool is_of_virtual_class(JNIEnv *jni, jthread thread) {
    jclass type = (*jni)->GetObjectClass(jni, thread);
    const char *name = takt_name_text(takt_name_of_class(jni, type));
    (*jni)->DeleteLocalRef(jni, type);
    return strcmp(name, "java.lang.VirtualThread") == 0;
}

bool takt_thread_is_virtual(JNIEnv *jni) {
    jthread current;
    if (takt_jvm.version < 19 || TAKT_JVMTI(GetCurrentThread, &current) != JVMTI_ERROR_NONE)
        return false;
    const takt_thread *carrier = takt_thread_current();
    bool is_virtual = carrier ? !(*jni)->IsSameObject(jni, current, carrier->object)
                              : is_of_virtual_class(jni, current);
    (*jni)->DeleteLocalRef(jni, current);
    return is_virtual;
}

static void JNICALL prepare(JNIEnv *jni, jclass type, jlong starter, jthread object) {
    (void)type;
    if (takt_thread_of(jni, object))
        return;
    takt_thread *thread = new_context(
        jni, object, starter ? takt_thread_creator(takt_thread_at(jni, starter)) : NULL);
    if (thread)
        thread->is_virtual = is_of_virtual_class(jni, object);
}

static const takt_native natives[] = {TAKT_NATIVE(TaktThreads, prepare, prepare)};

static const takt_hook ROWS[] = {
    {TAKT_HOOK_BEFORE_CALL, "java/lang/Thread", .call = "java/lang/Thread.start0()V",
     .code = "dup | invokestatic java/lang/TaktThreads.starting(Ljava/lang/Thread;)V"},
};

static bool load(takt_setup *setup) {
    takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
    takt_thread_ids_load(setup);
    takt_virtual_threads_load(setup);
    return true;
}

const takt_part takt_threads_part = {.name = "threads", .depth = TAKT_DEPTH_RUN, .load = load};
