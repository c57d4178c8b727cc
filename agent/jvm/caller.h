/* On whose behalf a method of the JDK is running. Threads: any that the JVM knows. */
#ifndef TAKT_AGENT_JVM_CALLER_H
#define TAKT_AGENT_JVM_CALLER_H

#include <jni.h>
#include <stddef.h>
#include <stdint.h>

typedef struct takt_caller {
    uint32_t group;         /* TAKT_GROUP_BOOT, _LIBRARY or _APPLICATION */
    const char *class_name; /* such as java.util.Locale; never freed */
} takt_caller;

/* The class of the current thread's innermost frame, past takt's own, those of reflection, and
 * those that match one of `go_betweens`. If none is near, a nameless one of the application's. */
takt_caller takt_caller_find(JNIEnv *jni, const char *const *go_betweens, size_t count);

#endif
