/* A thread's Java stack as text, for people to read. Threads: any that the JVM knows. */
#ifndef TAKT_AGENT_JVM_STACK_H
#define TAKT_AGENT_JVM_STACK_H

#include <jvmti.h>

#include "base/buffer.h"

/* Appends at most `limit` lines `<indent>pkg.Class.method(File.java:12)\n`, innermost first,
 * without takt's own frames. `thread` is NULL for the current one. */
void takt_stack_append(takt_buffer *text, jthread thread, const char *indent, int limit);

/* The same for frames that were taken earlier. */
void takt_stack_append_frames(takt_buffer *text, const jvmtiFrameInfo *frames, jint count,
                              const char *indent, int limit);

#endif
