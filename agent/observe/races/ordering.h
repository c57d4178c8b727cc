/* Which accesses come before which, in a serial run. Besides an owner's own order, these carry what
 * has happened from one party to another: a message; starting a task, timer or thread, and joining
 * a thread; a Future; and in the application's code, a monitor, a volatile field and the classes of
 * java.util.concurrent. That the run is serial orders nothing.
 *
 * Threads: what takes a racer needs the serial run's lock; the rest is called without it. */
#ifndef TAKT_AGENT_OBSERVE_RACES_ORDERING_H
#define TAKT_AGENT_OBSERVE_RACES_ORDERING_H

#include <stdatomic.h>

#include "agent/control/serial/serial.h"
#include "agent/observe/races/vector_clock.h"

/* What an owner knows. */
typedef struct takt_knowledge {
    takt_vector_clock *clock;
    takt_moment now;
    bool is_told; /* others may know of `now`, so the next access needs a new moment */
} takt_knowledge;

/* A thread that is running the program, and has the lock. */
typedef struct takt_racer {
    takt_thread *thread;
    takt_serial *serial;
    takt_knowledge *knows;
    uint64_t turn;
} takt_racer;

/* Keys of meetings. A volatile field's is a hash. */
enum {
    TAKT_MEETING_OF_OBJECT,
    TAKT_MEETING_OF_WRITES,  /* to any of its volatile fields */
    TAKT_MEETING_OF_HANDLES, /* which do not say what field they write */
    TAKT_MEETING_OF_INTERRUPTS,
    TAKT_MEETING_OF_FORKS, /* of a task, with whoever runs it; at no object, of all that ran */
    TAKT_MEETING_OF_ENDED_TASKS,
    TAKT_MEETING_COUNT,
};

/* A place where one party leaves what it knows for another. */
typedef struct takt_meeting {
    jobject object; /* NULL for the place that the whole JVM has for one of the keys above */
    uint64_t key;
    bool learns, passes_on;
} takt_meeting;

/* Rises when a moment or a turn ends. Until then, an access that is repeated adds nothing. */
extern _Atomic uint64_t takt_ordering_changes;

void takt_ordering_load(void);
/* Between runs. */
void takt_ordering_clear(JNIEnv *jni);

/* False, and without the lock, unless the caller is running the program. */
bool takt_ordering_enter(takt_racer *racer);
void takt_ordering_leave(const takt_racer *racer);

/* `key` tells apart the volatile fields of `holder`, which for a static one is its class. */
void takt_ordering_volatile(const takt_racer *racer, jobject holder, uint64_t key, bool is_static,
                            bool is_write);
/* A VarHandle or the like works on some field of `holder`, or on some static one if that is NULL.
 */
void takt_ordering_handle(const takt_racer *racer, jobject holder, bool is_write);

/* The turn comes after `thread`, if that has ended. */
void takt_ordering_join(const takt_racer *racer, jobject thread);
/* The turn uses a ThreadLocal, and so comes after the others that did on this thread. */
void takt_ordering_thread_local(const takt_racer *racer);

/* A thread *stays* at a meeting while it holds a monitor, or is in a method of a shared object.
 * Stays nest. It meets as one ends, and learns as one begins. */
size_t takt_ordering_depth(void);
void takt_ordering_begin_stay(JNIEnv *jni, takt_meeting at, bool passes_on_at_once);
/* A stay in which the thread runs a fork-join task. Which thread runs a forked one is chance, so
 * there it knows only what the forker knew. */
void takt_ordering_begin_task(JNIEnv *jni, jobject task);
bool takt_ordering_is_in_forked_task(void);
void takt_ordering_end_stays(JNIEnv *jni, size_t depth);

void takt_ordering_thread_end(takt_thread *thread);

#endif
