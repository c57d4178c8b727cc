/* The bytecode at which a frame stands. Threads: any that the JVM knows. */
#ifndef TAKT_AGENT_JVM_INSTRUCTION_H
#define TAKT_AGENT_JVM_INSTRUCTION_H

#include <jvmti.h>

#include "base/buffer.h"

/* The internal name of the class that the instruction names, if it is one of the four that need
 * their class initialised (JVMS 5.5); otherwise NULL. The caller frees it. */
char *takt_instruction_initialises(JNIEnv *jni, jvmtiFrameInfo frame);

/* Appends the constant pool as a class file has it, with its count first. */
void takt_class_append_pool(takt_buffer *bytes, jclass type);

#endif
