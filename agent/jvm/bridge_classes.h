/* The bridge's class files, which embed_bridge.cmake turns into C. */
#ifndef TAKT_AGENT_JVM_BRIDGE_CLASSES_H
#define TAKT_AGENT_JVM_BRIDGE_CLASSES_H

#include <stddef.h>

typedef struct takt_bridge_file {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} takt_bridge_file;

/* Sorted by name, and ended by a row of NULLs. JDK 8 keeps its internals in other
 * packages, so it has a build of its own. */
extern const takt_bridge_file takt_bridge_files[];
extern const takt_bridge_file takt_bridge_files_jdk8[];

#endif
