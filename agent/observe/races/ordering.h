/* Which accesses come before which, in a serial run with `watch=`. Besides an owner's own order,
 * these carry what has happened from one party to another: a message; starting a task, timer or
 * thread, and joining a thread; a Future; and in the application's code, a monitor, a volatile
 * field and the classes of java.util.concurrent. That the run is serial orders nothing.
 *
 * Threads: the rules of serial/serial.h apply. */
#ifndef TAKT_AGENT_OBSERVE_RACES_ORDERING_H
#define TAKT_AGENT_OBSERVE_RACES_ORDERING_H

#include "agent/control/serial/serial.h"
#include "agent/observe/races/vector_clock.h"

void takt_ordering_load(takt_setup *setup);

/* Call it without the lock. Returns the caller, with the lock, if it is running the program. */
takt_managed_thread *takt_ordering_enter(void);

/* That of the running turn's owner. NULL when memory runs out. */
takt_vector_clock **takt_ordering_clock(const takt_managed_thread *managed);

/* The turn learns what was passed on through `object`, and with `passes_on` adds what it knows.
 * `key` tells apart an object's fields; it is 0 for the object itself. */
void takt_ordering_meet(const takt_managed_thread *managed, jobject object, uint64_t key,
                        bool passes_on);

/* Call it without the lock. */
void takt_ordering_thread_end(takt_thread *thread);

#endif
