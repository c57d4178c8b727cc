#include "agent/core/virtual_threads.h"

#include <assert.h>
#include <stdlib.h>

#include "agent/core/setup.h"
#include "agent/core/threads.h"

enum {
    MOST_CARRIED = 8
};

static bool are_followed;

static struct {
    void *(*address)(void);
    size_t size;
} carried[MOST_CARRIED];
static size_t carried_count, carried_size;

/* While a virtual thread has taken its place, the carrier's own context; NULL if it has none. */
static _Thread_local takt_thread *carrier;

bool takt_virtual_threads_are_followed(void) {
    return are_followed;
}

void takt_virtual_threads_carry(void *(*address)(void), size_t size) {
    assert(carried_count < MOST_CARRIED);
    carried[carried_count].address = address;
    carried[carried_count++].size = size;
    carried_size += size;
}

static void swap_carried(unsigned char *kept) {
    for (size_t i = 0; i < carried_count; i++) {
        unsigned char *variable = carried[i].address();
        for (size_t at = 0; at < carried[i].size; at++, kept++) {
            unsigned char other = *kept;
            *kept = variable[at];
            variable[at] = other;
        }
    }
}

/* The JVM keeps the generator of identity hashes with the carrier. */
static void mount(takt_thread *thread) {
    carrier = takt_thread_running;
    takt_thread_running = thread;
    swap_carried(thread->carried);
    thread->hash_state = takt_hash_state_of(thread->jni);
    if (thread->hash_state) {
        thread->carriers_hashes = *thread->hash_state;
        *thread->hash_state = thread->acting->hashes;
    }
}

static void unmount(takt_thread *thread) {
    if (thread->hash_state) {
        thread->acting->hashes = *thread->hash_state;
        *thread->hash_state = thread->carriers_hashes;
    }
    thread->hash_state = NULL;
    swap_carried(thread->carried);
    takt_thread_running = carrier;
}

/* The JVM is between two threads in these two, so they must not ask it anything. */
static void JNICALL mounted(JNIEnv *jni, jclass bridge, jlong context) {
    (void)bridge;
    takt_thread *thread = takt_from_handle(context);
    if (thread && thread->carried)
        mount(takt_thread_at(jni, context));
}

static void JNICALL unmounting(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_thread_running;
    if (!thread || !thread->carried)
        return;
    for (size_t i = takt_loaded_part_count(); i-- > 0;)
        if (takt_loaded_part(i)->thread_unmount)
            takt_loaded_part(i)->thread_unmount(thread);
    unmount(thread);
}

static void JNICALL begins(JNIEnv *jni, jclass bridge, jlong context) {
    (void)bridge;
    if (!context)
        return;
    takt_thread *thread = takt_thread_at(jni, context);
    thread->carried = are_followed ? calloc(1, carried_size + 1) : NULL;
    if (thread->carried)
        mount(thread);
    else
        takt_run_uncontrolled(takt_run_current(), "virtual-thread",
                              "virtual threads are counted, but the JDK chooses their order and "
                              "their identity hashes");
    takt_threads_start_running(thread, jni, thread->creator != 0);
    if (thread->carried)
        takt_threads_announce(thread);
}

static void JNICALL ends(JNIEnv *jni, jclass bridge, jlong context) {
    (void)bridge;
    if (!context)
        return;
    takt_thread *thread = takt_thread_at(jni, context);
    if (thread->carried) {
        takt_threads_announce_end(thread);
        unmount(thread);
        free(thread->carried);
    }
    takt_threads_depart(thread);
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktThreads, virtualMounted, mounted),
    TAKT_NATIVE(TaktThreads, virtualUnmounting, unmounting),
    TAKT_NATIVE(TaktThreads, virtualBegins, begins),
    TAKT_NATIVE(TaktThreads, virtualEnds, ends),
};

#define THREADS "invokestatic java/lang/TaktThreads."
#define CONTEXT "aload_0 | getfield java/lang/Thread.taktContext:J | "

static const takt_hook hooks[] = {
    {TAKT_HOOK_BEFORE_CALL, TAKT_VIRTUAL_THREAD, TAKT_VIRTUAL_START, "*." TAKT_VIRTUAL_SUBMIT,
     .code = "aload_0 | " THREADS "starting(Ljava/lang/Thread;)V"},
    {TAKT_HOOK_BEFORE_CALL, TAKT_VIRTUAL_THREAD, TAKT_VIRTUAL_RUN, TAKT_VIRTUAL_FIRST_CALL,
     .code = CONTEXT THREADS "virtualBegins(J)V"},
    {TAKT_HOOK_AFTER_CALL, TAKT_VIRTUAL_THREAD, TAKT_VIRTUAL_RUN, TAKT_VIRTUAL_LAST_CALL,
     .code = CONTEXT THREADS "virtualEnds(J)V"},
    {TAKT_HOOK_RETURN, TAKT_VIRTUAL_THREAD, "mount()V",
     .code = CONTEXT THREADS "virtualMounted(J)V"},
    {TAKT_HOOK_ENTRY, TAKT_VIRTUAL_THREAD, "unmount()V", .code = THREADS "virtualUnmounting()V"},
};

/* Until JDK 24 a virtual thread hides from agents while it calls its scheduler, and the classes
 * that it loads there, such as FutureTask, would go unrewritten. The call became static in JDK 23.
 */
#define STAYS_IN_SIGHT(drop_arguments)                                                             \
    {                                                                                              \
        TAKT_HOOK_REPLACE_CALL, TAKT_VIRTUAL_THREAD, .call = "*.notifyJvmtiHideFrames(Z)V",        \
                                                     .code = (drop_arguments)                      \
    }
static const takt_hook in_sight[] = {STAYS_IN_SIGHT("pop2"), STAYS_IN_SIGHT("pop")};

void takt_virtual_threads_load(takt_setup *setup) {
    are_followed = takt_run_has(takt_run_current(), TAKT_FEATURE_VIRTUAL_THREADS);
    takt_setup_hooks(setup, hooks, TAKT_COUNT(hooks));
    if (are_followed)
        takt_setup_hooks(setup, &in_sight[takt_jvm.version >= 23], 1);
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
