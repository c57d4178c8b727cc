/* The class files of the JDK itself, read with the JVM's own native library for that, so at any
 * time and with no call into Java. Threads: any. */
#ifndef TAKT_AGENT_JVM_JDK_IMAGE_H
#define TAKT_AGENT_JVM_JDK_IMAGE_H

#include "base/buffer.h"

/* As the agent loads: the JVM does not say where its files are again until it has started. */
void takt_jdk_image_locate(void);

/* Appends the file at `path`, such as java/lang/Object.class, if the JDK has it. */
void takt_jdk_image_read(const char *path, takt_buffer *bytes);

#endif
