/* Keeps values for objects without taking their hashes, which would move the program's. So would
 * JVMTI's tags, from JDK 21 on. It goes by addresses, and sorts them anew after each collection.
 *
 * Threads: no lock. Memory: it keeps no object from being collected. */
#ifndef TAKT_AGENT_JVM_OBJECT_MAP_H
#define TAKT_AGENT_JVM_OBJECT_MAP_H

#include <jni.h>
#include <stdbool.h>

#include "base/numbering.h"

typedef struct takt_object_map {
    size_t value_size; /* a multiple of 8 */
    void (*drop)(void *value);

    uint64_t collections; /* that `addresses` allows for */
    uint64_t last_id;
    takt_numbering addresses, keys;
    takt_buffer objects, entries; /* in the order of those two */
} takt_object_map;

/* `key` tells apart several values of one object. A new value is zeroed, and any moves at the next
 * call. NULL if there is none and `adds` is false, or when memory runs out. */
void *takt_object_map_find(takt_object_map *map, JNIEnv *jni, jobject object, uint64_t key,
                           bool adds);

void takt_object_map_clear(takt_object_map *map, JNIEnv *jni);

/* On any thread, after each collection. */
void takt_objects_moved(void);

/* HotSpot's local reference points at the object's address, which holds until a collection. */
static inline uintptr_t takt_address_of(jobject local) {
    return *(volatile uintptr_t *)local;
}

#endif
