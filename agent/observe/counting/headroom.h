/* Counting and hooks make frames larger, so every thread gets a stack that is larger in proportion.
 *
 * Threads: any, once the part has loaded. */
#ifndef TAKT_AGENT_OBSERVE_COUNTING_HEADROOM_H
#define TAKT_AGENT_OBSERVE_COUNTING_HEADROOM_H

#include <jni.h>
#include <stddef.h>

/* The size to give a stack that would have had `size` bytes without takt. */
size_t takt_headroom_stack_size(size_t size);

/* At VMInit. The launcher made main's stack before the agent was loaded, so from now on its calls
 * into the program run on another. */
void takt_headroom_for_main(JNIEnv *jni);

#endif
