#include "agent/control/serial/deadlock.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "agent/control/serial/hang.h"
#include "agent/control/serial/initialisers.h"
#include "agent/control/serial/lock_sites.h"
#include "agent/jvm/held_monitors.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "agent/jvm/parked.h"
#include "agent/jvm/stack.h"

#define TOOK_AT ", and took at "

enum {
    SEARCHED_FRAMES = 32,
    LOCAL_REFERENCES = 16, /* for one question about one thread */
};

/* How one thread keeps another waiting. */
typedef enum obstacle {
    NO_OBSTACLE,
    HOLDS_MONITOR,
    HOLDS_LOCK,
    HOLDS_READ_LOCK,
    WANTS_WRITE_LOCK, /* and a new reader does not overtake it */
    HAS_NOT_ENDED,
    INITIALISES,
} obstacle;

typedef struct waiter {
    const takt_managed_thread *managed;
    takt_buffer stack;
    jobject lock;  /* the synchronizer that it is parked on, with no timeout */
    jthread owner; /* of that */
    bool wants_to_read, wants_to_write, is_joining;

    bool is_visited, is_on_path;
    struct waiter *next; /* on the path */
    obstacle obstacle;   /* that `next` is */
} waiter;

typedef struct wait_graph {
    JNIEnv *jni;
    waiter *waiters;
    size_t count;
} wait_graph;

static const char *class_name_of(JNIEnv *jni, jobject object) {
    jclass type = (*jni)->GetObjectClass(jni, object);
    const char *name = takt_name_text(takt_name_of_class(jni, type));
    (*jni)->DeleteLocalRef(jni, type);
    return name;
}

static void examine(JNIEnv *jni, waiter *it) {
    const takt_managed_thread *managed = it->managed;
    takt_stack_append(&it->stack, managed->thread->object, "", SEARCHED_FRAMES);
    if (managed->is_wait_timed)
        return;
    const char *stack = takt_buffer_text(&it->stack);
    it->is_joining = strstr(stack, "java.lang.Thread.join(");
    it->wants_to_read = strstr(stack, "ReentrantReadWriteLock$ReadLock.lock");
    it->wants_to_write = strstr(stack, "ReentrantReadWriteLock$WriteLock.lock");
    if (managed->wait == TAKT_WAIT_PARK) {
        it->lock = takt_parked_on(jni, managed->thread->object);
        it->owner = takt_synchronizer_owner(jni, it->lock);
        /* Thousands may wait at a latch, which nobody holds. */
        const char *name = it->lock ? class_name_of(jni, it->lock) : "";
        if (!it->owner && !it->is_joining && !strstr(name, "ReadWriteLock"))
            it->lock = NULL;
    }
}

static obstacle obstacle_at_lock(JNIEnv *jni, const waiter *it, const waiter *other) {
    jthread thread = other->managed->thread->object;
    if (it->owner)
        return (*jni)->IsSameObject(jni, it->owner, thread) ? HOLDS_LOCK : NO_OBSTACLE;
    if (it->wants_to_read)
        return (*jni)->IsSameObject(jni, it->lock, other->lock) && other->wants_to_write
                   ? WANTS_WRITE_LOCK
                   : NO_OBSTACLE;
    if ((*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) != JNI_OK)
        return NO_OBSTACLE;
    bool is_in_way = it->is_joining ? takt_synchronizer_is_end_of(jni, it->lock, thread)
                                    : takt_synchronizer_is_read_by(jni, it->lock, thread);
    (*jni)->PopLocalFrame(jni, NULL);
    return !is_in_way ? NO_OBSTACLE : it->is_joining ? HAS_NOT_ENDED : HOLDS_READ_LOCK;
}

static obstacle obstacle_between(JNIEnv *jni, const waiter *it, const waiter *other) {
    const takt_managed_thread *managed = it->managed;
    if (managed->monitor && managed->monitor_holder == other->managed)
        return HOLDS_MONITOR;
    if (it->is_joining &&
        (*jni)->IsSameObject(jni, managed->monitor, other->managed->thread->object))
        return HAS_NOT_ENDED;
    if (managed->awaited_class &&
        takt_initialisers_is_running(other->managed, managed->awaited_class))
        return INITIALISES;
    return it->lock ? obstacle_at_lock(jni, it, other) : NO_OBSTACLE;
}

/* A synchronizer's class is nested in that of its lock. */
static void append_lock(takt_buffer *text, JNIEnv *jni, const waiter *it) {
    const char *name = class_name_of(jni, it->lock), *nested = strrchr(name, '$');
    if (strstr(name, ".ReentrantReadWriteLock$"))
        takt_buffer_printf(text, "the %s lock of ", it->wants_to_read ? "read" : "write");
    takt_buffer_printf(text, "a %.*s", (int)(nested ? (size_t)(nested - name) : strlen(name)),
                       name);
}

static void append_line(takt_buffer *text, const char *before, const char *line) {
    if (*line)
        takt_buffer_printf(text, "%s%.*s", before, (int)strcspn(line, "\n"), line);
}

static void append_monitors_site(takt_buffer *text, JNIEnv *jni, const waiter *it) {
    jvmtiFrameInfo site;
    takt_buffer line = {0};
    if (takt_monitor_taken_at(jni, it->next->managed->thread->object, it->managed->monitor, &site))
        takt_stack_append_frames(&line, &site, 1, "", 1);
    append_line(text, TOOK_AT, takt_buffer_text(&line));
    takt_buffer_free(&line);
}

static void append_link(takt_buffer *text, JNIEnv *jni, waiter *it) {
    static const char *const DEEDS[] = {
        [HOLDS_MONITOR] = " holds",
        [HOLDS_LOCK] = " holds",
        [HOLDS_READ_LOCK] = " holds for reading",
        [WANTS_WRITE_LOCK] = " is queued to write",
        [HAS_NOT_ENDED] = " to end",
        [INITIALISES] = " is initialising",
    };
    const takt_managed_thread *managed = it->managed;
    takt_buffer_append_text(text, "\n    ");
    takt_managed_append_name(text, managed);
    takt_buffer_append_text(text, " waits");
    append_line(text, " at ", takt_hang_own_frames(takt_buffer_text(&it->stack)));
    takt_buffer_append_text(text, "\n      for ");
    if (it->obstacle == HOLDS_MONITOR)
        takt_buffer_printf(text, "the monitor of a %s", class_name_of(jni, managed->monitor));
    else if (it->obstacle == INITIALISES)
        takt_buffer_printf(text, "the class %s",
                           takt_name_text(takt_name_of_class(jni, managed->awaited_class)));
    else if (it->obstacle != HAS_NOT_ENDED)
        append_lock(text, jni, it);
    if (it->obstacle != HAS_NOT_ENDED)
        takt_buffer_append_text(text, ", which ");
    takt_managed_append_name(text, it->next->managed);
    takt_buffer_append_text(text, DEEDS[it->obstacle]);
    if (it->obstacle == HOLDS_MONITOR)
        append_monitors_site(text, jni, it);
    else if (it->obstacle == HOLDS_LOCK)
        append_line(text, TOOK_AT, takt_lock_taken_at(jni, it->lock));
}

static void append_cycle(takt_buffer *text, JNIEnv *jni, waiter *first) {
    takt_buffer_append_text(text, "\n  This cycle is a deadlock:");
    waiter *it = first;
    do {
        append_link(text, jni, it);
        it = it->next;
    } while (it != first);
}

/* Depth first, since a writer waits for every reader. Returns a member of a cycle, or NULL. */
static waiter *find_cycle(const wait_graph *graph, waiter *it) {
    if (it->is_visited)
        return it->is_on_path ? it : NULL;
    it->is_visited = it->is_on_path = true;
    waiter *found = NULL;
    for (size_t i = 0; i < graph->count && !found; i++) {
        it->next = &graph->waiters[i];
        it->obstacle = obstacle_between(graph->jni, it, it->next);
        if (it->obstacle != NO_OBSTACLE)
            found = find_cycle(graph, it->next);
    }
    it->is_on_path = false;
    return found;
}

void takt_deadlocks_append(takt_buffer *text, const takt_serial *serial) {
    wait_graph graph = {.jni = takt_jvm_jni()};
    JNIEnv *jni = graph.jni;
    const takt_managed_thread *managed;
    jint most;
    DL_COUNT(serial->managed_threads, managed, most);
    graph.waiters = calloc((size_t)most + 1, sizeof *graph.waiters);
    if (!graph.waiters || (*jni)->PushLocalFrame(jni, LOCAL_REFERENCES + 4 * most) != JNI_OK) {
        takt_java_threw(jni);
        free(graph.waiters);
        return;
    }
    DL_FOREACH(serial->managed_threads, managed) {
        if (managed->thread && managed->wait != TAKT_WAIT_NONE &&
            takt_scheduled_is_blocked(managed->scheduled)) {
            graph.waiters[graph.count].managed = managed;
            examine(jni, &graph.waiters[graph.count++]);
        }
    }
    for (size_t i = 0; i < graph.count; i++) {
        waiter *member = find_cycle(&graph, &graph.waiters[i]);
        if (member)
            append_cycle(text, jni, member);
    }
    for (size_t i = 0; i < graph.count; i++)
        takt_buffer_free(&graph.waiters[i].stack);
    free(graph.waiters);
    (*jni)->PopLocalFrame(jni, NULL);
}
