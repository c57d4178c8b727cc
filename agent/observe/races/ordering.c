#include "agent/observe/races/ordering.h"

#include <stdlib.h>
#include <string.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "agent/core/observer.h"
#include "agent/core/virtual_threads.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/object_map.h"
#include "ipc/effect_map.h"

/* An owner. */
typedef struct bearer {
    uint64_t key;
    takt_knowledge knows;
    UT_hash_handle hh;
} bearer;

/* A message or job that is on its way. */
typedef struct under_way {
    takt_effect_id id;
    takt_vector_clock *clock;
} under_way;

/* One that the thread is running. */
typedef struct forked_task {
    size_t depth; /* of its stay */
    takt_knowledge set_aside;
} forked_task;

_Atomic uint64_t takt_ordering_changes;

static bearer *owners;
static takt_effect_map causes; /* of under_way */

static void drop_meeting(void *value) {
    takt_vector_clock_free(*(takt_vector_clock **)value);
}

static takt_object_map meetings = {.value_size = sizeof(takt_vector_clock *), .drop = drop_meeting};
static takt_vector_clock *common[TAKT_MEETING_COUNT]; /* the meetings at no object */

/* The meetings that the thread is in the midst of, outermost first. Their objects are global
 * references. It passes on at each when its turn ends, and learns from each when it goes on. That
 * covers Object.wait, and whatever a blocking method calls back. */
static _Thread_local struct {
    takt_buffer meetings;
    size_t count;
    uint64_t turn;     /* in which it last learnt from them */
    takt_buffer tasks; /* of forked_task, outermost first */
} stays;

/* The turns of one of the program's threads follow one another. Which turns share a worker of
 * takt's is chance, so there it counts only for those that use a ThreadLocal. */
static _Thread_local struct {
    takt_vector_clock *clock;
    bool is_used; /* by the running turn */
} this_thread;

/* What the thread has last asked the end of. The replay of a parallel trace gives the recorded
 * answer at once, and only then lets the others get that far. */
static _Thread_local struct {
    jweak thread;
    bool are_tasks;
} awaited;

TAKT_CARRIED(stays)
TAKT_CARRIED(this_thread)
TAKT_CARRIED(awaited)

static bearer *find_or_add(uint64_t key) {
    bearer *found;
    HASH_FIND(hh, owners, &key, sizeof key, found);
    if (found || !(found = calloc(1, sizeof *found)))
        return found;
    found->key = key;
    HASH_ADD(hh, owners, key, sizeof key, found);
    if (found->hh.tbl)
        return found;
    free(found);
    return NULL;
}

static void forget(bearer *gone) {
    HASH_DELETE(hh, owners, gone); // NOLINT(clang-analyzer-core.NullDereference): it is in there.
    takt_vector_clock_leave(gone->knows.now);
    takt_vector_clock_free(gone->knows.clock);
    free(gone);
}

static bearer *owner_of(const takt_step *step) {
    bearer *owner = find_or_add(step->owner);
    under_way cause;
    if (owner && takt_effect_map_take(&causes, takt_step_cause(step), &cause)) {
        takt_vector_clock_merge(&owner->knows.clock, cause.clock);
        takt_vector_clock_free(cause.clock);
    }
    return owner;
}

static void pass_on(takt_knowledge *knows, takt_vector_clock **to) {
    takt_vector_clock_merge(to, knows->clock);
    if (!knows->is_told)
        takt_ordering_changes++;
    knows->is_told = true;
}

static void meet(JNIEnv *jni, takt_knowledge *knows, takt_meeting at) {
    takt_vector_clock **left = at.object ? takt_object_map_find(&meetings, jni, at.object, at.key,
                                                                at.passes_on && knows->clock)
                                         : &common[at.key];
    if (left && at.learns)
        takt_vector_clock_merge(&knows->clock, *left);
    if (left && at.passes_on)
        pass_on(knows, left);
}

static takt_meeting *stay_at(size_t depth) {
    return (takt_meeting *)stays.meetings.data + depth;
}

static void meet_again(JNIEnv *jni, takt_knowledge *knows, bool is_leaving) {
    for (size_t i = 0; i < stays.count; i++) {
        takt_meeting at = *stay_at(i);
        at.learns &= !is_leaving;
        at.passes_on &= is_leaving;
        if (at.learns || at.passes_on)
            meet(jni, knows, at);
    }
}

static bool follows_thread(const takt_managed_thread *managed) {
    return managed &&
           (this_thread.is_used || (managed->role != TAKT_MANAGED_WORKER && !stays.tasks.size));
}

/* Learns what others have left while the thread did not run. */
static void go_on(const takt_managed_thread *managed, takt_knowledge *knows) {
    JNIEnv *jni = managed->thread->jni;
    meet_again(jni, knows, false);
    if (awaited.thread)
        meet(jni, knows, (takt_meeting){awaited.thread, TAKT_MEETING_OF_OBJECT, true, false});
    if (awaited.are_tasks)
        takt_vector_clock_merge(&knows->clock, common[TAKT_MEETING_OF_ENDED_TASKS]);
    if (follows_thread(managed))
        takt_vector_clock_merge(&knows->clock, this_thread.clock);
}

static void await_nothing(JNIEnv *jni) {
    if (awaited.thread)
        (*jni)->DeleteWeakGlobalRef(jni, awaited.thread);
    awaited.thread = NULL;
    awaited.are_tasks = false;
}

static void hear_effect(uint32_t index, takt_effect_kind kind, uint64_t ordinal) {
    (void)index;
    const takt_managed_thread *managed = takt_managed_on(takt_thread_current());
    bearer *owner = owner_of(takt_turn_step(managed->serial->scheduler));
    if (!owner || kind == TAKT_EFFECT_REPLY || kind == TAKT_EFFECT_DEAD_LETTER)
        return;
    go_on(managed, &owner->knows);
    under_way *cause =
        owner->knows.clock
            ? takt_effect_map_add(&causes, (takt_effect_id){owner->key, ordinal}, sizeof *cause)
            : NULL;
    if (cause)
        pass_on(&owner->knows, &cause->clock);
}

static void hear_step(takt_step *step) {
    bearer *owner = takt_step_is_turn(step->kind) ? owner_of(step) : NULL;
    if (!owner)
        return;
    takt_ordering_changes++;
    if (stays.count)
        meet_again(takt_jvm_jni(), &owner->knows, true);
    bool ends_thread = step->kind == TAKT_STEP_THREAD && step->ending == TAKT_ENDING_DONE;
    if (!ends_thread && follows_thread(takt_managed_on(takt_thread_current())))
        pass_on(&owner->knows, &this_thread.clock);
    this_thread.is_used &= step->ending != TAKT_ENDING_DONE;
    bool is_actor =
        step->kind == TAKT_STEP_MESSAGE || step->kind == TAKT_STEP_SYSTEM_MESSAGE || step->name;
    bool is_done = !is_actor && step->ending == TAKT_ENDING_DONE;
    if (is_done && step->kind != TAKT_STEP_THREAD && owner->knows.now.strand)
        pass_on(&owner->knows, &common[TAKT_MEETING_OF_ENDED_TASKS]);
    if (step->stops || is_done)
        forget(owner);
}

/* A thread that has gone outside or stalled is not made to wait for the baton, since that would
 * change the schedule. */
bool takt_ordering_enter(takt_racer *racer) {
    takt_thread *thread = takt_thread_current();
    const takt_managed_thread *managed = thread && !thread->aside ? takt_managed_on(thread) : NULL;
    if (!managed)
        return false;
    takt_serial *serial = managed->serial;
    takt_acquire(&serial->lock);
    bearer *owner = serial->has_ended || managed->delivering ? NULL
                    : serial->running == managed ? owner_of(takt_turn_step(serial->scheduler))
                                                 : find_or_add(thread->owner->id);
    if (!owner) {
        takt_release(&serial->lock);
        return false;
    }
    *racer = (takt_racer){thread, serial, &owner->knows, takt_scheduler_turns(serial->scheduler)};
    if (stays.turn != racer->turn) {
        go_on(managed, racer->knows);
        await_nothing(thread->jni);
    }
    stays.turn = racer->turn;
    return true;
}

void takt_ordering_leave(const takt_racer *racer) {
    takt_release(&racer->serial->lock);
}

void takt_ordering_volatile(const takt_racer *racer, jobject holder, uint64_t key, bool is_static,
                            bool is_write) {
    JNIEnv *jni = racer->thread->jni;
    uint64_t with_handles = is_write ? TAKT_MEETING_OF_WRITES : TAKT_MEETING_OF_HANDLES;
    meet(jni, racer->knows, (takt_meeting){holder, key, !is_write, is_write});
    meet(jni, racer->knows, (takt_meeting){holder, with_handles, !is_write, is_write});
    if (is_static)
        meet(jni, racer->knows, (takt_meeting){NULL, with_handles, !is_write, is_write});
}

void takt_ordering_handle(const takt_racer *racer, jobject holder, bool is_write) {
    JNIEnv *jni = racer->thread->jni;
    meet(jni, racer->knows, (takt_meeting){holder, TAKT_MEETING_OF_WRITES, true, false});
    meet(jni, racer->knows, (takt_meeting){holder, TAKT_MEETING_OF_HANDLES, true, is_write});
}

void takt_ordering_join(const takt_racer *racer, jobject thread) {
    JNIEnv *jni = racer->thread->jni;
    meet(jni, racer->knows, (takt_meeting){thread, TAKT_MEETING_OF_OBJECT, true, false});
    await_nothing(jni);
    awaited.thread = (*jni)->NewWeakGlobalRef(jni, thread);
}

void takt_ordering_thread_local(const takt_racer *racer) {
    this_thread.is_used = true;
    takt_vector_clock_merge(&racer->knows->clock, this_thread.clock);
}

static void visit(JNIEnv *jni, takt_meeting at) {
    takt_racer racer;
    if (!(at.learns || at.passes_on) || !takt_ordering_enter(&racer))
        return;
    meet(jni, racer.knows, at);
    awaited.are_tasks |= at.key == TAKT_MEETING_OF_ENDED_TASKS;
    takt_ordering_leave(&racer);
}

size_t takt_ordering_depth(void) {
    return stays.count;
}

void takt_ordering_begin_stay(JNIEnv *jni, takt_meeting at, bool passes_on_at_once) {
    visit(jni, (takt_meeting){at.object, at.key, at.learns, at.passes_on && passes_on_at_once});
    takt_meeting *kept = takt_array_at(&stays.meetings, stays.count, sizeof *kept);
    if (!kept)
        return;
    *kept = at;
    kept->object = at.object ? (*jni)->NewGlobalRef(jni, at.object) : NULL;
    stays.count++;
}

void takt_ordering_begin_task(JNIEnv *jni, jobject task) {
    takt_racer racer;
    if (takt_ordering_enter(&racer)) {
        takt_vector_clock **forkers =
            takt_object_map_find(&meetings, jni, task, TAKT_MEETING_OF_FORKS, false);
        forked_task *running =
            forkers && *forkers ? takt_buffer_extend(&stays.tasks, sizeof *running) : NULL;
        if (running) {
            pass_on(racer.knows, &this_thread.clock);
            *running = (forked_task){stays.count, *racer.knows};
            *racer.knows = (takt_knowledge){.clock = *forkers};
            *forkers = NULL;
            this_thread.is_used = false;
            takt_ordering_changes++;
        }
        takt_ordering_leave(&racer);
    }
    takt_ordering_begin_stay(jni, (takt_meeting){task, TAKT_MEETING_OF_OBJECT, false, true}, false);
}

bool takt_ordering_is_in_forked_task(void) {
    return stays.tasks.size;
}

/* If the stay at `depth` is that of a forked task, the thread is itself again. */
static void end_task(size_t depth) {
    if (!stays.tasks.size)
        return;
    forked_task *running = (forked_task *)(stays.tasks.data + stays.tasks.size) - 1;
    if (running->depth != depth)
        return;
    stays.tasks.size -= sizeof *running;
    takt_racer racer;
    if (!takt_ordering_enter(&racer))
        return;
    pass_on(racer.knows, &common[TAKT_MEETING_OF_FORKS]);
    if (this_thread.is_used)
        pass_on(racer.knows, &this_thread.clock);
    takt_vector_clock_leave(racer.knows->now);
    takt_vector_clock_free(racer.knows->clock);
    *racer.knows = running->set_aside;
    takt_ordering_changes++;
    takt_ordering_leave(&racer);
}

void takt_ordering_end_stays(JNIEnv *jni, size_t depth) {
    for (; stays.count > depth; stays.count--) {
        takt_meeting at = *stay_at(stays.count - 1);
        visit(jni, at);
        end_task(stays.count - 1);
        if (at.object)
            (*jni)->DeleteGlobalRef(jni, at.object);
    }
}

void takt_ordering_thread_end(takt_thread *thread) {
    takt_ordering_end_stays(thread->jni, 0);
    takt_buffer_free(&stays.meetings);
    takt_buffer_free(&stays.tasks);
    takt_racer racer;
    if (!takt_ordering_enter(&racer))
        return;
    meet(thread->jni, racer.knows,
         (takt_meeting){thread->object, TAKT_MEETING_OF_OBJECT, false, true});
    await_nothing(thread->jni);
    takt_vector_clock_free(this_thread.clock);
    this_thread.clock = NULL;
    takt_ordering_leave(&racer);
}

static bool drop_cause(void *context, void *record) {
    (void)context;
    takt_vector_clock_free(((under_way *)record)->clock);
    return false;
}

void takt_ordering_clear(JNIEnv *jni) {
    takt_effect_map_sweep(&causes, drop_cause, NULL);
    while (owners)
        forget(owners);
    takt_object_map_clear(&meetings, jni);
    for (size_t i = 0; i < TAKT_MEETING_COUNT; i++) {
        takt_vector_clock_free(common[i]);
        common[i] = NULL;
    }
    takt_ordering_changes++;
}

void takt_ordering_load(void) {
    static takt_observer observer = {.effect = hear_effect, .step_ended = hear_step};
    takt_observers_add(&observer);
    carry_stays();
    carry_this_thread();
    carry_awaited();
    takt_observers_want_all = true;
}
