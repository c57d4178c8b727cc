/* A class loader's resources, read through JNI. Threads: any that may call Java. */
#ifndef TAKT_AGENT_JVM_RESOURCE_H
#define TAKT_AGENT_JVM_RESOURCE_H

#include <jni.h>

#include "base/buffer.h"

/* Appends as much of the resource as can be read. Leaves no exception pending. */
void takt_resource_read(JNIEnv *jni, jobject loader, const char *name, takt_buffer *bytes);

#endif
