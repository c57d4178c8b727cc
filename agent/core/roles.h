/* The stack of roles that thread.h describes, for the rest of run/. */
#ifndef TAKT_AGENT_CORE_ROLES_H
#define TAKT_AGENT_CORE_ROLES_H

#include "agent/core/thread.h"

/* Makes the thread act as its own owner. `thread->jni` must be set. */
void takt_roles_start(takt_thread *thread);
void takt_roles_free(takt_thread *thread);

/* These leave pausing the counter to the caller, which is Java code and can do it for less. */
void takt_roles_push_aside(takt_thread *thread, bool sealed);
void takt_roles_push_initialiser(takt_thread *thread, uint64_t class_hash, bool is_application);
void takt_roles_pop(takt_thread *thread);

#endif
