#include "agent/hooks/jdk/reference_threads.h"

#include <stdatomic.h>
#include <time.h>

#include "base/os.h"
#include "base/real_time.h"

enum {
    MOST_THREADS = 16,
    /* One that passes work on, or waits a moment for a lock, is not done. */
    QUIET_LOOKS = 4,
    NS_BETWEEN_LOOKS = 250000,
};

typedef struct listed_thread {
    _Atomic pid_t id;
    atomic_bool has_work; /* a reference that it took from its queue */
} listed_thread;

static listed_thread threads[MOST_THREADS];
static atomic_uint count;

static void JNICALL note_thread(JNIEnv *jni, jclass bridge, jobject work) {
    (void)jni, (void)bridge;
    static _Thread_local unsigned number;
    const takt_thread *thread = takt_thread_current();
    if (thread && thread->scheduler)
        return;
    if (!number && (number = ++count) <= MOST_THREADS)
        threads[number - 1].id = takt_os_thread_id();
    if (number <= MOST_THREADS)
        threads[number - 1].has_work = work != NULL;
}

/* Only the kernel knows of a thread that has been woken and has yet to get a processor. */
static bool is_busy(const listed_thread *thread) {
    takt_os_thread_state state = takt_os_thread_state_of(thread->id);
    return state == TAKT_OS_THREAD_AWAKE || (state == TAKT_OS_THREAD_ASLEEP && thread->has_work);
}

static bool is_any_busy(void) {
    for (size_t i = 0; i < MOST_THREADS; i++)
        if (threads[i].id && is_busy(&threads[i]))
            return true;
    return false;
}

void takt_reference_threads_await(JNIEnv *jni, uint64_t limit_ns) {
    for (int quiet = 0; count && quiet < QUIET_LOOKS && takt_real_time_ns() < limit_ns;) {
        nanosleep(&(struct timespec){.tv_nsec = NS_BETWEEN_LOOKS}, NULL);
        /* Any call into the JVM sits out a safepoint, during which they would seem asleep. */
        (*jni)->ExceptionCheck(jni);
        quiet = is_any_busy() ? 0 : quiet + 1;
    }
}

static const takt_native natives[] = {TAKT_NATIVE(TaktMemory, noteThread, note_thread)};

#define NOTE(kind, class_glob, member_glob, work)                                                  \
    {                                                                                              \
        kind, "java/lang/ref/" class_glob, member_glob,                                            \
            .code = work " | invokestatic java/lang/TaktMemory.noteThread(Ljava/lang/Object;)V",   \
            .since = TAKT_FEATURE_GC_SETTLES                                                       \
    }

static const takt_hook ROWS[] = {
    NOTE(TAKT_HOOK_ENTRY, "Reference$ReferenceHandler", "run()V", "aconst_null"),
    NOTE(TAKT_HOOK_ENTRY, "*ReferenceQueue", "remove(*", "aconst_null"),
    NOTE(TAKT_HOOK_RETURN, "*ReferenceQueue", "remove(*", "dup"),
};

void takt_reference_threads_load(takt_setup *setup) {
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
    takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
}
