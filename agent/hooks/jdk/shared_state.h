/* The one table of what threads share. It says what each class or method is; each of its users
 * says, in rules, which hooks that kind of thing gets.
 *
 * Threads: only while the parts load. */
#ifndef TAKT_AGENT_HOOKS_JDK_SHARED_STATE_H
#define TAKT_AGENT_HOOKS_JDK_SHARED_STATE_H

#include "agent/core/part.h"

typedef enum takt_shared_user {
    TAKT_FOR_SEED = 1 << 0,      /* where a serial run lets others go first */
    TAKT_FOR_RECORDING = 1 << 1, /* what a parallel recording orders */
    TAKT_FOR_RACES = 1 << 2,     /* what makes one thing happen before another */
    TAKT_FOR_SEARCH = 1 << 3,    /* what makes two turns conflict */
} takt_shared_user;

typedef enum takt_shared_kind {
    /* Classes that never block. Any call of an atomic may write it, or wait for a write. */
    TAKT_SHARED_ATOMIC = 1 << 0,
    TAKT_SHARED_COLLECTION = 1 << 1,
    /* Is made by a collection, and reaches into it without calling it. */
    TAKT_SHARED_VIEW = 1 << 2,

    /* Classes that block. A synchronizer orders the program's threads when the program calls it;
     * a handover carries the program's work whoever calls it; the rest only block. */
    TAKT_SHARED_SYNCHRONIZER = 1 << 3,
    TAKT_SHARED_HANDOVER = 1 << 4,
    TAKT_SHARED_BLOCKING = 1 << 5,

    /* Classes that their monitor guards. The JDK uses the second kind for itself all the time, so
     * those are shared only when the program calls them. */
    TAKT_SHARED_MONITOR = 1 << 6,
    TAKT_SHARED_COMMON_MONITOR = 1 << 7,

    /* A type by which the program calls one of the above. */
    TAKT_SHARED_INTERFACE = 1 << 8,

    /* Methods, whoever calls them. */
    TAKT_SHARED_READS = 1 << 9,
    TAKT_SHARED_WRITES = 1 << 10,
    TAKT_SHARED_ACQUIRES = 1 << 11,
    TAKT_SHARED_RELEASES = 1 << 12,
    TAKT_SHARED_COMPLETES = 1 << 13, /* a handover, though the method is not public */
    TAKT_SHARED_OUTPUT = 1 << 14,    /* is seen from outside the JVM */

    /* Methods, where the program calls them. */
    TAKT_SHARED_CALL_READS = 1 << 15,
    TAKT_SHARED_CALL_WRITES = 1 << 16,
    TAKT_SHARED_CALL_RELEASES = 1 << 17,
} takt_shared_kind;

enum {
    TAKT_MOST_ROWS_OF_A_RULE = 3
};

/* Each entry of any of `kinds` gets a copy of `rows`. A row that names no class is for the entry's
 * class, and for its methods unless it names a member. Any other is for calls of the entry. */
typedef struct takt_shared_rule {
    uint32_t kinds;
    takt_hook rows[TAKT_MOST_ROWS_OF_A_RULE];
} takt_shared_rule;

/* Whether an object of just this class is shared state. The name is internal. Any thread may ask.
 */
bool takt_class_is_shared_state(const char *name);

/* Whether a recording has rows from this table for all that the class does. */
bool takt_class_is_recorded_whole(const char *name);

/* Adds the rows, rule by rule. */
void takt_shared_state_hooks(takt_setup *setup, takt_shared_user user,
                             const takt_shared_rule *rules, size_t count);

#endif
