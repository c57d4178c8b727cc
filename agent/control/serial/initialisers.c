#include "agent/control/serial/initialisers.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "agent/control/serial/baton.h"
#include "agent/control/serial/carriers.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/parking.h"
#include "agent/jvm/instruction.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/method.h"

static const takt_hook hooks[] = {
    {.kind = TAKT_HOOK_RETURN,
     .class_name = "*",
     .member = "<clinit>()V",
     .code = "invokestatic java/lang/TaktSerial.initialised()V",
     .groups = TAKT_GROUP_APPLICATION},
};

/* Whoever uses the class next has seen all that its initialiser sent. One that sent nothing leaves
 * the outbox alone, so a schedule does not depend on whether the class was initialised before. */
static void JNICALL end_initialiser(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_managed_thread *managed = takt_managed_enter(takt_thread_current());
    if (!managed)
        return;
    if (managed->has_acted_in_initialiser)
        takt_managed_flush_outbox(managed, false);
    takt_serial_leave(managed->serial);
}

static const takt_native natives[] = {TAKT_NATIVE(TaktSerial, endInitialiser, end_initialiser)};

void takt_initialisers_load(takt_setup *setup) {
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}

static bool is_stopped_in_initialiser(const takt_managed_thread *managed) {
    return managed->wait != TAKT_WAIT_NONE && managed->wait != TAKT_WAIT_STALLED &&
           managed->thread->initialising;
}

bool takt_initialisers_are_open(const takt_serial *serial) {
    const takt_managed_thread *managed = serial->managed_threads;
    while (managed && !is_stopped_in_initialiser(managed))
        managed = managed->next;
    return managed != NULL;
}

/* A global reference to the class of that name if its initialiser is on the managed thread's
 * stack. */
static jclass initialised_by(const takt_managed_thread *managed, JNIEnv *jni, const char *name) {
    jint count = 0;
    TAKT_JVMTI(GetFrameCount, managed->thread->object, &count);
    jvmtiFrameInfo *frames = calloc((size_t)count + 1, sizeof *frames);
    if (!frames || TAKT_JVMTI(GetStackTrace, managed->thread->object, 0, count, frames, &count))
        count = 0;
    jclass type = NULL;
    for (jint i = 0; i < count && !type; i++) {
        takt_method method;
        if (takt_method_describe(frames[i].method, &method) &&
            strcmp(method.name, "<clinit>") == 0 && strcmp(method.class_name, name) == 0)
            type = (*jni)->NewGlobalRef(jni, method.type);
        takt_method_release(jni, &method);
    }
    free(frames);
    return type;
}

bool takt_initialisers_is_running(const takt_managed_thread *managed, jclass type) {
    JNIEnv *jni = takt_jvm_jni();
    char *signature = NULL;
    if (!is_stopped_in_initialiser(managed) ||
        TAKT_JVMTI(GetClassSignature, type, &signature, NULL))
        return false;
    signature[strlen(signature) - 1] = 0;
    jclass found = initialised_by(managed, jni, signature + 1);
    bool is_running = (*jni)->IsSameObject(jni, found, type);
    (*jni)->DeleteGlobalRef(jni, found);
    takt_jvm_release(signature);
    return is_running;
}

/* The class, of another managed thread's, that `managed` cannot take its next instruction
 * without. */
static jclass class_awaited_by(const takt_managed_thread *managed, JNIEnv *jni) {
    jvmtiFrameInfo top;
    if (TAKT_JVMTI(GetFrameLocation, managed->thread->object, 0, &top.method, &top.location))
        return NULL;
    char *name = takt_instruction_initialises(jni, top);
    jclass type = NULL;
    for (const takt_managed_thread *other = managed->serial->managed_threads;
         other && name && !type; other = other->next) {
        if (is_stopped_in_initialiser(other))
            type = initialised_by(other, jni, name);
    }
    free(name);
    return type;
}

static bool held_a_watched_monitor(const takt_managed_thread *managed) {
    const takt_managed_thread *watcher = managed->serial->watchers;
    while (watcher && watcher->monitor_holder != managed)
        watcher = watcher->later_watcher;
    return watcher != NULL;
}

void takt_initialisers_inspect(takt_serial *serial, JNIEnv *jni) {
    takt_managed_thread *managed = serial->running;
    bool minds_monitors = takt_run_has(serial->run, TAKT_FEATURE_CLASS_WAITS_WITH_MONITORS);
    if (!takt_managed_is_acting(managed) || managed->wait != TAKT_WAIT_NONE ||
        (!minds_monitors && held_a_watched_monitor(managed)))
        return;
    jclass type = class_awaited_by(managed, jni);
    if (!type)
        return;
    /* Only one agent can have this power, so a debugger gets to ask first. */
    if (TAKT_JVMTI(AddCapabilities, &(jvmtiCapabilities){.can_suspend = 1}) ||
        TAKT_JVMTI(SuspendThread, managed->thread->object)) {
        (*jni)->DeleteGlobalRef(jni, type);
        return;
    }
    managed->awaited_class = type;
    managed->wait = TAKT_WAIT_CLASS;
    managed->is_wait_timed = false;
    serial->awaiting_classes++;
    if (minds_monitors)
        takt_monitors_review(managed);
    takt_turn_block(serial->scheduler, TAKT_NEVER);
    takt_baton_pass(serial, NULL);
}

void takt_initialisers_review(takt_serial *serial) {
    if (!serial->awaiting_classes)
        return;
    takt_managed_thread *managed;
    DL_FOREACH(serial->managed_threads, managed) {
        jint status = 0;
        if (managed->wait == TAKT_WAIT_CLASS)
            TAKT_JVMTI(GetClassStatus, managed->awaited_class, &status);
        if (status & (JVMTI_CLASS_STATUS_INITIALIZED | JVMTI_CLASS_STATUS_ERROR))
            takt_scheduled_wake(serial->scheduler, managed->scheduled);
    }
}

void takt_initialisers_resume(takt_managed_thread *managed) {
    JNIEnv *jni = takt_jvm_jni();
    (*jni)->DeleteGlobalRef(jni, managed->awaited_class);
    managed->awaited_class = NULL;
    managed->wait = TAKT_WAIT_NONE;
    managed->serial->awaiting_classes--;
    /* The JVM wakes a class's waiters one by one, and the one ahead may still be suspended. */
    takt_parking_nudge(jni, takt_managed_platform_thread(managed));
    /* It must not run even one instruction of a turn that a replay or `until=` has refused. */
    if (takt_scheduler_stop(managed->serial->scheduler) == TAKT_STOP_NONE)
        TAKT_JVMTI(ResumeThread, managed->thread->object);
}
