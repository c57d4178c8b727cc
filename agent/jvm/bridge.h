/* The Java classes that are embedded in the library, and defined in java.lang at start-up.
 *
 * Every source under agent/hooks/bridge/ is compiled for Java 8 against agent/hooks/stubs/. The
 * classes are never counted or hooked. Their names begin with Takt. They have no static
 * initialiser, since hooks call them before the JDK is ready, and a class's name must sort after
 * that of any bridge class that it extends. */
#ifndef TAKT_AGENT_JVM_BRIDGE_H
#define TAKT_AGENT_JVM_BRIDGE_H

#include <jni.h>
#include <stdbool.h>

#include "base/error.h"

/* At VMStart, before any Java code has run. */
takt_error takt_bridge_define(JNIEnv *jni);

/* At VMInit. The JIT does not inline methods of a class that is not initialised. */
void takt_bridge_initialise(JNIEnv *jni);

/* Calls `visit` with each of its classes, once they are defined. */
void takt_bridge_visit(JNIEnv *jni, void (*visit)(JNIEnv *jni, jclass type));

/* A global reference to a bridge class, such as "java/lang/Takt"; NULL for any other name. */
jclass takt_bridge_class(const char *name);

/* Whether an internal name is that of a bridge class. */
bool takt_bridge_has(const char *name);

/* Calls the class's static method `start`. */
takt_error takt_bridge_start(JNIEnv *jni, const char *name, const char *descriptor, ...);

#endif
