/* Keeps a value for each of some objects, without taking their hashes, which would move the
 * program's. So it searches a list, and holds only those that were used last.
 *
 * Threads: no lock. Memory: it keeps no object from being collected. */
#ifndef TAKT_AGENT_OBSERVE_RACES_OBJECT_MAP_H
#define TAKT_AGENT_OBSERVE_RACES_OBJECT_MAP_H

#include <jni.h>
#include <stdbool.h>

#include "base/numbering.h"

enum {
    TAKT_MOST_OBJECTS = 4096 /* with one key */
};

typedef struct takt_object_map {
    size_t value_size;
    /* `is_crowded_out` is false if the object has been collected. */
    void (*drop)(void *value, bool is_crowded_out);
    takt_numbering keys;
    takt_buffer lists;
} takt_object_map;

/* `key` tells apart several values of one object, and shortens the search. A new value is zeroed.
 * NULL if there is none and `adds` is false, or when memory runs out. */
void *takt_object_map_find(takt_object_map *map, JNIEnv *jni, jobject object, uint64_t key,
                           bool adds);

#endif
