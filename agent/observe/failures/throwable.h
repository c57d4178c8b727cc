/* An exception as text. It runs none of the program's code, so the program's counts and caches are
 * the same whether or not a failure was noted.
 *
 * Threads: any that the JVM knows. The caller hides the thread, and provides a local frame. */
#ifndef TAKT_AGENT_OBSERVE_FAILURES_THROWABLE_H
#define TAKT_AGENT_OBSERVE_FAILURES_THROWABLE_H

#include <jni.h>

#include "base/buffer.h"

/* The exception that the program threw, without what reflection or a library wrapped it in. */
jthrowable takt_throwable_unwrap(JNIEnv *jni, jthrowable thrown);

/* Each appends nothing for NULL. */
void takt_string_append(takt_buffer *text, JNIEnv *jni, jstring string);
void takt_throwable_append_message(takt_buffer *text, JNIEnv *jni, jthrowable thrown);

/* `pkg.Class: message`. */
void takt_throwable_append_summary(takt_buffer *text, JNIEnv *jni, jthrowable thrown);

/* One frame a line, innermost first. */
void takt_throwable_append_stack(takt_buffer *text, JNIEnv *jni, jthrowable thrown);

#endif
