/* The class files that a loader would define, read without loading them.
 *
 * Threads: any that may call Java. Memory: a loader's files are kept for as long as it lives. */
#ifndef TAKT_AGENT_JVM_CLASS_FILES_H
#define TAKT_AGENT_JVM_CLASS_FILES_H

#include <jni.h>

#include "base/buffer.h"

/* Empty if the loader shows no such file. Runs the loader's code the first time. */
takt_bytes takt_class_file_of(JNIEnv *jni, jobject loader, takt_bytes name);

#endif
