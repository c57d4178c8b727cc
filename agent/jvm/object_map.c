#include "agent/jvm/object_map.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"

typedef struct known_object {
    jweak reference;
    uint64_t id;
} known_object;

/* Its value follows it. */
typedef struct entry {
    uint64_t object_id, key;
} entry;

static _Atomic uint64_t collections;

void takt_objects_moved(void) {
    collections++;
}

/* 0 if it has been collected. A collector that runs beside the program mends a reference as it is
 * copied. Deleting the copy waits for any pause, so that `collections` tells of it afterwards. */
static uint64_t address_key(JNIEnv *jni, jobject object) {
    jobject local = (*jni)->NewLocalRef(jni, object);
    uint64_t key = local ? takt_hash_pair(takt_address_of(local), 0) : 0;
    (*jni)->DeleteLocalRef(jni, local);
    return key;
}

static known_object *object_at(const takt_object_map *map, uint32_t index) {
    return (known_object *)map->objects.data + index;
}

static size_t entry_size(const takt_object_map *map) {
    return sizeof(entry) + map->value_size;
}

static entry *entry_at(const takt_object_map *map, uint32_t index) {
    return (entry *)(map->entries.data + index * entry_size(map));
}

static int by_id(const void *a, const void *b) {
    uint64_t left = ((const known_object *)a)->id, right = ((const known_object *)b)->id;
    return (left > right) - (left < right);
}

static void drop_orphans(takt_object_map *map) {
    uint32_t count = map->keys.count;
    takt_numbering_clear(&map->keys);
    for (uint32_t i = 0; i < count; i++) {
        entry *each = entry_at(map, i);
        if (map->objects.size &&
            bsearch(&(known_object){.id = each->object_id}, map->objects.data,
                    map->objects.size / sizeof(known_object), sizeof(known_object), by_id)) {
            uint32_t number = takt_numbering_add(&map->keys, each->key);
            memmove(entry_at(map, number - 1), each, entry_size(map));
        } else {
            map->drop(each + 1);
        }
    }
    map->entries.size = map->keys.count * entry_size(map);
}

/* If a collection comes between, two objects may seem to have one address. Both are kept, and the
 * caller sorts again. */
static void sort_anew(takt_object_map *map, JNIEnv *jni, bool keeps) {
    uint32_t count = (uint32_t)(map->objects.size / sizeof(known_object)), kept = 0;
    map->collections = collections;
    takt_numbering_clear(&map->addresses);
    for (uint32_t i = 0; i < count; i++) {
        known_object each = *object_at(map, i);
        uint64_t address = keeps ? address_key(jni, each.reference) : 0;
        if (!address) {
            (*jni)->DeleteWeakGlobalRef(jni, each.reference);
            continue;
        }
        *object_at(map, kept++) = each;
        if (takt_numbering_add(&map->addresses, address) != kept)
            takt_numbering_add(&map->addresses, each.id);
    }
    map->objects.size = kept * sizeof(known_object);
    if (kept < count)
        drop_orphans(map);
}

/* 0 if it has none. */
static uint64_t id_of(takt_object_map *map, JNIEnv *jni, jobject object, bool adds) {
    uint64_t address = address_key(jni, object);
    while (map->collections != collections) {
        sort_anew(map, jni, true);
        address = address_key(jni, object);
    }
    uint32_t number = takt_numbering_find(&map->addresses, address);
    if (number || !adds)
        return number ? object_at(map, number - 1)->id : 0;
    known_object *fresh = takt_array_at(&map->objects, map->addresses.count, sizeof *fresh);
    if (!fresh || !takt_numbering_add(&map->addresses, address)) {
        map->objects.size = map->addresses.count * sizeof *fresh;
        return 0;
    }
    *fresh = (known_object){(*jni)->NewWeakGlobalRef(jni, object), ++map->last_id};
    return fresh->id;
}

void *takt_object_map_find(takt_object_map *map, JNIEnv *jni, jobject object, uint64_t key,
                           bool adds) {
    uint64_t id = id_of(map, jni, object, adds);
    key = takt_hash_pair(id, key);
    uint32_t number = id ? takt_numbering_find(&map->keys, key) : 0;
    if (number || !id || !adds)
        return number ? entry_at(map, number - 1) + 1 : NULL;
    entry *fresh = takt_array_at(&map->entries, map->keys.count, entry_size(map));
    if (!fresh || !takt_numbering_add(&map->keys, key))
        return NULL;
    *fresh = (entry){id, key};
    return fresh + 1;
}

void takt_object_map_clear(takt_object_map *map, JNIEnv *jni) {
    sort_anew(map, jni, false);
}
