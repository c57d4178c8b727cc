#include "agent/observe/races/object_map.h"

#include <stdalign.h>
#include <stdlib.h>

typedef struct entry {
    struct entry *next;
    jweak object;
    alignas(max_align_t) char value[];
} entry;

static entry *new_entry(const takt_object_map *map, JNIEnv *jni, jobject object) {
    entry *fresh = calloc(1, sizeof *fresh + map->value_size);
    if (fresh)
        fresh->object = (*jni)->NewWeakGlobalRef(jni, object);
    return fresh;
}

/* Takes the object's entry out of the list, and on the way those that must go. */
static entry *take(const takt_object_map *map, JNIEnv *jni, jobject object, entry **link) {
    for (size_t count = 1; *link; count++) {
        entry *next = *link;
        if ((*jni)->IsSameObject(jni, next->object, object)) {
            *link = next->next;
            return next;
        }
        bool is_collected = (*jni)->IsSameObject(jni, next->object, NULL);
        if (!is_collected && count < TAKT_MOST_OBJECTS) {
            link = &next->next;
            continue;
        }
        *link = next->next;
        map->drop(next->value, !is_collected);
        (*jni)->DeleteWeakGlobalRef(jni, next->object);
        free(next);
    }
    return NULL;
}

void *takt_object_map_find(takt_object_map *map, JNIEnv *jni, jobject object, uint64_t key,
                           bool adds) {
    uint32_t number = takt_numbering_add(&map->keys, key);
    entry **list = number ? takt_array_at(&map->lists, number, sizeof(entry *)) : NULL;
    entry *found = list ? take(map, jni, object, list) : NULL;
    if (list && !found && adds)
        found = new_entry(map, jni, object);
    if (!found)
        return NULL;
    found->next = *list;
    *list = found;
    return found->value;
}
