/* The pools that the JDK keeps for everybody, in a JVM that has several serial runs. A run leaves
 * their threads stopped for good, and cannot manage those that it finds, so it gets them new. */
#ifndef TAKT_AGENT_HOST_SHARED_POOLS_H
#define TAKT_AGENT_HOST_SHARED_POOLS_H

#include "agent/core/part.h"

void takt_shared_pools_load(takt_setup *setup);

/* Between runs. */
void takt_shared_pools_renew(JNIEnv *jni);

#endif
