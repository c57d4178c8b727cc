/* A virtual thread has a context like any other, which is the current one while it is mounted.
 *
 * Threads: every call is about the calling thread, but for those that are made while the parts
 * load. */
#ifndef TAKT_AGENT_CORE_VIRTUAL_THREADS_H
#define TAKT_AGENT_CORE_VIRTUAL_THREADS_H

#include "agent/core/part.h"
#include "agent/jvm/jvm.h"

#define TAKT_VIRTUAL_THREAD "java/lang/VirtualThread"
#define TAKT_VIRTUAL_START "start(Ljdk/internal/vm/ThreadContainer;)V"
#define TAKT_VIRTUAL_RUN "run(Ljava/lang/Runnable;)V"
/* The methods that give a virtual thread to its scheduler. */
#define TAKT_VIRTUAL_SUBMIT "*ubmitRunContinuation*"
/* In TAKT_VIRTUAL_RUN: the call of its task, and the last one that can reach the program. */
#define TAKT_VIRTUAL_FIRST_CALL "*.runWith(*"
#define TAKT_VIRTUAL_LAST_CALL "*.popAll()V"

void takt_virtual_threads_load(takt_setup *setup);

/* False in the replay of an older trace, where virtual threads run in their carriers' turns. */
bool takt_virtual_threads_are_followed(void);

/* Whether a virtual thread of this JDK keeps its carrier while it has or waits for a monitor. */
static inline bool takt_monitors_pin(void) {
    return takt_jvm.version < 24;
}

/* While the parts load: a _Thread_local variable goes with a virtual thread from carrier to
 * carrier, and is zero as it begins. */
void takt_virtual_threads_carry(void *(*address)(void), size_t size);

/* Defines a function that does this for `variable`. */
#define TAKT_CARRIED(variable)                                                                     \
    static void *address_of_##variable(void) {                                                     \
        return &(variable);                                                                        \
    }                                                                                              \
    static void carry_##variable(void) {                                                           \
        takt_virtual_threads_carry(address_of_##variable, sizeof(variable));                       \
    }

#endif
