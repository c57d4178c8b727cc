/* The heap's real size in bytes, whatever Runtime tells the program.
 *
 * Threads: any that the JVM knows, but not while it collects. */
#ifndef TAKT_AGENT_JVM_HEAP_H
#define TAKT_AGENT_JVM_HEAP_H

#include <jni.h>

jlong takt_heap_free(void);
jlong takt_heap_total(void);
jlong takt_heap_limit(void);

#endif
