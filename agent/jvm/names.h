/* Names of classes and frames that are the same in every run, and their numbers.
 *
 * A number keeps its meaning for the life of the JVM, and is the number in every run's trace.
 * Threads: any. Memory: texts are never freed. */
#ifndef TAKT_AGENT_JVM_NAMES_H
#define TAKT_AGENT_JVM_NAMES_H

#include <jvmti.h>
#include <stdint.h>

#include "base/buffer.h"
#include "ipc/step.h"

/* 0 when memory runs out. Takes a lock. */
takt_name takt_name_of(const char *text);

/* "" for 0. Neither takes a lock. */
const char *takt_name_text(takt_name name);
uint64_t takt_name_hash(takt_name name); /* takt_hash_text of the text */

/* `pkg.Class`, `int[]`, or `pkg.Host$$Lambda` for a lambda. Cached in the Class, where bridge
 * code reads it with Takt.nameOf. */
takt_name takt_name_of_class(JNIEnv *jni, jclass type);

/* TAKT_GROUP_BOOT, _LIBRARY or _APPLICATION. Bridge code has Takt.groupOf. */
uint32_t takt_group_of_class(JNIEnv *jni, jclass type);

/* Appends the stable name for a JVMTI class signature. */
void takt_name_append_class(takt_buffer *text, const char *signature);

/* The group of a class that `loader` defines under an internal name. */
uint32_t takt_group_of(JNIEnv *jni, jobject loader, const char *name);

/* Whether a signature is that of a lambda or another class that the JVM hides. */
bool takt_signature_is_hidden(const char *signature);

/* Gives `writer`, which may be NULL, every name so far and each new one, until the next call. */
struct takt_trace_writer;
void takt_names_mirror(struct takt_trace_writer *writer);

#endif
