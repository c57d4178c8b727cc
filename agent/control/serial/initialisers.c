#include "agent/control/serial/initialisers.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "agent/control/serial/baton.h"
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
    takt_runner *runner = takt_runner_enter(takt_thread_current());
    if (!runner)
        return;
    if (runner->has_acted_in_initialiser)
        takt_runner_expose(runner, false);
    takt_serial_leave(runner->serial);
}

static const takt_native natives[] = {TAKT_NATIVE(TaktSerial, endInitialiser, end_initialiser)};

void takt_initialisers_load(takt_setup *setup) {
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}

static bool is_stopped_in_initialiser(const takt_runner *runner) {
    return runner->wait != TAKT_WAIT_NONE && runner->wait != TAKT_WAIT_STALLED &&
           runner->thread->initialising;
}

bool takt_initialisers_are_open(const takt_serial *serial) {
    const takt_runner *runner = serial->runners;
    while (runner && !is_stopped_in_initialiser(runner))
        runner = runner->next;
    return runner != NULL;
}

/* A global reference to the class of that name if its initialiser is on the runner's stack. */
static jclass initialised_by(const takt_runner *runner, JNIEnv *jni, const char *name) {
    jint count = 0;
    TAKT_JVMTI(GetFrameCount, runner->thread->object, &count);
    jvmtiFrameInfo *frames = calloc((size_t)count + 1, sizeof *frames);
    if (!frames || TAKT_JVMTI(GetStackTrace, runner->thread->object, 0, count, frames, &count))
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

/* The class, of another runner's, that `runner` cannot take its next instruction without. */
static jclass class_awaited_by(const takt_runner *runner, JNIEnv *jni) {
    jvmtiFrameInfo top;
    if (TAKT_JVMTI(GetFrameLocation, runner->thread->object, 0, &top.method, &top.location))
        return NULL;
    char *name = takt_instruction_initialises(jni, top);
    jclass type = NULL;
    for (const takt_runner *other = runner->serial->runners; other && name && !type;
         other = other->next) {
        if (is_stopped_in_initialiser(other))
            type = initialised_by(other, jni, name);
    }
    free(name);
    return type;
}

/* Only the runner itself could tell whether it has let go of such a monitor. */
static bool held_a_watched_monitor(const takt_runner *runner) {
    const takt_runner *watcher = runner->serial->watchers;
    while (watcher && watcher->monitor_holder != runner)
        watcher = watcher->later_watcher;
    return watcher != NULL;
}

void takt_initialisers_inspect(takt_serial *serial, JNIEnv *jni) {
    takt_runner *runner = serial->running;
    if (!takt_runner_is_acting(runner) || runner->wait != TAKT_WAIT_NONE ||
        held_a_watched_monitor(runner))
        return;
    jclass type = class_awaited_by(runner, jni);
    if (!type)
        return;
    /* Only one agent can have this power, so a debugger gets to ask first. */
    if (TAKT_JVMTI(AddCapabilities, &(jvmtiCapabilities){.can_suspend = 1}) ||
        TAKT_JVMTI(SuspendThread, runner->thread->object)) {
        (*jni)->DeleteGlobalRef(jni, type);
        return;
    }
    runner->awaited_class = type;
    runner->wait = TAKT_WAIT_CLASS;
    runner->is_wait_timed = false;
    serial->awaiting_classes++;
    takt_turn_block(serial->scheduler, TAKT_NEVER);
    takt_baton_pass(serial, NULL);
}

void takt_initialisers_review(takt_serial *serial) {
    if (!serial->awaiting_classes)
        return;
    takt_runner *runner;
    DL_FOREACH(serial->runners, runner) {
        jint status = 0;
        if (runner->wait == TAKT_WAIT_CLASS)
            TAKT_JVMTI(GetClassStatus, runner->awaited_class, &status);
        if (status & (JVMTI_CLASS_STATUS_INITIALIZED | JVMTI_CLASS_STATUS_ERROR))
            takt_strand_wake(serial->scheduler, runner->strand);
    }
}

void takt_initialisers_resume(takt_runner *runner) {
    JNIEnv *jni = takt_jvm_jni();
    (*jni)->DeleteGlobalRef(jni, runner->awaited_class);
    runner->awaited_class = NULL;
    runner->wait = TAKT_WAIT_NONE;
    runner->serial->awaiting_classes--;
    /* The JVM wakes a class's waiters one by one, and the one ahead may still be suspended. */
    takt_parking_nudge(jni, runner->thread->object);
    /* It must not run even one instruction of a turn that a replay or `until=` has refused. */
    if (takt_scheduler_stop(runner->serial->scheduler) == TAKT_STOP_NONE)
        TAKT_JVMTI(ResumeThread, runner->thread->object);
}
