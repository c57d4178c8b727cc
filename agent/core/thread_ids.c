#include "agent/core/thread_ids.h"

#include <stdatomic.h>
#include <string.h>

#include "agent/core/ending.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/method.h"
#include "base/lock.h"
#include "base/random.h"

/* A run claims ids a block at a time. A suite's first block keeps them within an int. */
enum {
    BLOCK_SIZE = 1 << 16,
    LOW_BLOCKS = 1 << 15,
    FIRST_OF_A_PROGRAM = 1000,
    SHOWN_BITS = 31,
};

/* Threads that are no part of a run count from far above. */
#define FIRST_OF_OTHERS (INT64_C(1) << 52)
/* As in TaktThreads.shownId. */
#define TAGGED (INT64_C(1) << 62)

static struct {
    bool is_on_standby;
    takt_lock lock; /* guards the rest */
    bool is_claimed[LOW_BLOCKS];
    jlong high_blocks;
    jlong next, others;
    jlong tag; /* of the run; 0 unless on standby */
} ids = {.lock = TAKT_LOCK(THREAD_IDS)};

/* Returns `wanted` if its block is free, and otherwise the first id of a later one. */
static jlong claim(jlong wanted) {
    for (jlong block = wanted / BLOCK_SIZE; block < LOW_BLOCKS; block++) {
        if (!ids.is_claimed[block]) {
            ids.is_claimed[block] = true;
            return block == wanted / BLOCK_SIZE ? wanted : block * BLOCK_SIZE;
        }
    }
    return (LOW_BLOCKS + ids.high_blocks++) * BLOCK_SIZE;
}

static jlong wanted_first(const takt_run *run, const char *suite) {
    if (takt_run_reader(run)) {
        uint64_t recorded = takt_trace_reader_summary(takt_run_reader(run))->facts.first_thread_id;
        bool is_low = recorded >= FIRST_OF_A_PROGRAM && recorded / BLOCK_SIZE < LOW_BLOCKS;
        return is_low ? (jlong)recorded : FIRST_OF_A_PROGRAM;
    }
    if (!suite)
        return FIRST_OF_A_PROGRAM;
    return (jlong)(1 + takt_hash_text(suite, strlen(suite)) % (LOW_BLOCKS / 2)) * BLOCK_SIZE;
}

uint64_t takt_thread_ids_begin(const takt_run *run, const char *suite) {
    jlong first = wanted_first(run, suite);
    takt_acquire(&ids.lock);
    if (ids.is_on_standby)
        ids.tag = (ids.tag + (INT64_C(1) << SHOWN_BITS)) | TAGGED;
    else
        first = claim(first);
    ids.next = first;
    takt_release(&ids.lock);
    return (uint64_t)first;
}

void takt_thread_ids_stand_in(JNIEnv *jni, jthread original) {
    jfieldID id = (*jni)->GetFieldID(jni, (*jni)->FindClass(jni, "java/lang/Thread"), "tid", "J");
    (*jni)->SetLongField(jni, takt_thread_current()->object, id,
                         ids.tag | (*jni)->GetLongField(jni, original, id));
}

/* As it starts, the JVM makes threads of its own on main, with no Java caller: on JDK 8 one for
 * each of its compilers. */
static bool is_made_by_jvm(JNIEnv *jni) {
    static atomic_bool has_started;
    jvmtiFrameInfo outermost;
    jint count = 0;
    if (has_started || !takt_run_has(takt_run_current(), TAKT_FEATURE_STEADY_THREAD_IDS) ||
        TAKT_JVMTI(GetStackTrace, NULL, -1, 1, &outermost, &count) != JVMTI_ERROR_NONE)
        return false;
    takt_method method;
    bool is_constructor = takt_method_describe(outermost.method, &method) &&
                          strcmp(method.class_name, "java/lang/Thread") == 0 &&
                          strcmp(method.name, "<init>") == 0;
    takt_method_release(jni, &method);
    has_started = !is_constructor && takt_ending_main_began();
    return is_constructor;
}

static jlong next_of_run(void) {
    jlong id = ids.next++;
    if (!ids.is_on_standby && ids.next % BLOCK_SIZE == 0)
        ids.next = claim(ids.next);
    return ids.tag | id;
}

static jlong JNICALL next_id(JNIEnv *jni, jclass bridge) {
    (void)bridge;
    const takt_thread *maker = takt_thread_current();
    bool is_of_run = maker && (!maker->aside || maker->makes_workers) && !is_made_by_jvm(jni);
    takt_acquire(&ids.lock);
    jlong id = is_of_run ? next_of_run() : FIRST_OF_OTHERS + ids.others++;
    takt_release(&ids.lock);
    return id;
}

#define RESULT_OF(class_name, member, function)                                                    \
    {                                                                                              \
        TAKT_HOOK_RETURN, class_name, member,                                                      \
            .code = "invokestatic java/lang/TaktThreads." function "(J)J"                          \
    }

static const takt_hook ROWS[] = {
    RESULT_OF("java/lang/Thread", "nextThreadID()J", "newId"),
    RESULT_OF("java/lang/Thread$ThreadIdentifiers", "next()J", "newId"),
};

static const takt_hook STANDBY_ROWS[] = {
    RESULT_OF("java/lang/Thread", "getId()J", "shownId"),
    RESULT_OF("java/lang/Thread", "threadId()J", "shownId"),
};

static const takt_native natives[] = {TAKT_NATIVE(TaktThreads, nextId, next_id)};

void takt_thread_ids_load(takt_setup *setup) {
    ids.is_on_standby = takt_setup_options(setup)->standby;
    if (ids.is_on_standby)
        takt_setup_hooks(setup, STANDBY_ROWS, TAKT_COUNT(STANDBY_ROWS));
    if (takt_setup_options(setup)->natural)
        return;
    takt_setup_hooks(setup, ROWS, TAKT_COUNT(ROWS));
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
