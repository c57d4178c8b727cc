/* Compares each access with the earlier ones, and notes a race for two that nothing orders, one of
 * them a write.
 *
 * Threads: the serial run's lock is held, or no run is under way. */
#ifndef TAKT_AGENT_OBSERVE_RACES_ACCESSES_H
#define TAKT_AGENT_OBSERVE_RACES_ACCESSES_H

#include "agent/observe/races/ordering.h"
#include "agent/observe/races/sites.h"

enum {
    /* The native and the bridge's method, which lie above the frame that makes an access. */
    TAKT_BRIDGE_FRAMES = 2
};

typedef struct takt_access {
    jobject holder;   /* the object, or for a static field its class */
    uint64_t key;     /* which of its fields or elements */
    const char *name; /* of the field or the collection; NULL for an element */
    takt_race_site *site;
} takt_access;

void takt_accesses_add(const takt_racer *racer, const takt_access *access);
void takt_accesses_clear(JNIEnv *jni);

#endif
