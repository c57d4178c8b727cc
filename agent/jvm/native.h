/* Binds a C function to a native method of the bridge.
 *
 * The Java declaration is the only one. The build derives each native's descriptor and C type from
 * it, so a function that does not fit fails to compile. A class's natives cannot be overloaded. */
#ifndef TAKT_AGENT_JVM_NATIVE_H
#define TAKT_AGENT_JVM_NATIVE_H

#include <jni.h>

#include "agent/bridge_natives.h"

typedef struct takt_native {
    const char *class_name;
    JNINativeMethod method;
} takt_native;

#define TAKT_NATIVE(bridge, name, function)                                                        \
    {                                                                                              \
        "java/lang/" #bridge, {                                                                    \
            (char *)#name, (char *)TAKT_DESCRIPTOR_##bridge##_##name,                              \
                (void *)_Generic(&(function), takt_native_##bridge##_##name *                      \
                                 : (function))                                                     \
        }                                                                                          \
    }

#endif
