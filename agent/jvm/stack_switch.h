/* Runs a function on a new stack, which HotSpot takes for the thread's own meanwhile.
 *
 * Threads: the caller is a thread of the JVM, in native code, with no Java frame on its stack. */
#ifndef TAKT_AGENT_JVM_STACK_SWITCH_H
#define TAKT_AGENT_JVM_STACK_SWITCH_H

#include <jni.h>
#include <stddef.h>

/* `resize` gives the new stack's size from the old one's. If no such stack can be had, or the JVM
 * is not HotSpot as takt knows it, `function` runs on the old one. */
void takt_stack_switch(JNIEnv *jni, size_t (*resize)(size_t), void (*function)(void *),
                       void *argument);

#endif
