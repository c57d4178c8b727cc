/* Compares each access to a watched field with the earlier ones, and notes a failure of the kind
 * "race" for two that nothing orders, one of them a write.
 *
 * Threads: the rules of serial/serial.h apply. */
#ifndef TAKT_AGENT_OBSERVE_RACES_ACCESSES_H
#define TAKT_AGENT_OBSERVE_RACES_ACCESSES_H

#include "agent/control/serial/serial.h"

typedef struct takt_access {
    jobject holder;   /* the object, or for a static field its class */
    takt_name field;  /* pkg.Class.field */
    const char *site; /* is never freed */
    bool is_write;
} takt_access;

void takt_accesses_add(const takt_managed_thread *managed, const takt_access *access);

#endif
