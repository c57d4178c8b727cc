#include "agent/control/serial/touches.h"

#include "agent/jvm/object_map.h"
#include "base/random.h"

enum {
    MOST_NOTED = 1 << 17,
    MOST_HANDED_IN = 1 << 14,
};

typedef struct object_use {
    takt_id first_party;
    bool is_shared, has_race;
} object_use;

static void keep(void *value) {
    (void)value;
}

/* Objects and static fields are numbered together, from 1. */
static takt_object_map objects = {.value_size = sizeof(uint64_t), .drop = keep};
static takt_numbering statics;
static takt_buffer static_numbers;
static takt_buffer uses; /* by number */
static takt_buffer touches;
static bool has_company, has_library_points;

static uint64_t *static_number(uint32_t slot) {
    uint32_t index = takt_numbering_add(&statics, slot);
    return index ? takt_array_at(&static_numbers, index - 1, sizeof(uint64_t)) : NULL;
}

static object_use *use_at(uint64_t number) {
    return (object_use *)uses.data + number - 1;
}

uint32_t takt_touches_number(JNIEnv *jni, jobject holder, uint32_t slot) {
    uint64_t *number =
        holder ? takt_object_map_find(&objects, jni, holder, 0, true) : static_number(slot);
    size_t count = uses.size / sizeof(object_use);
    if (number && !*number && takt_array_at(&uses, count, sizeof(object_use)))
        *number = count + 1;
    return number ? (uint32_t)*number : 0;
}

static bool is_asked(const takt_serial *serial) {
    return serial->hint && serial->hint->terms.wants_touches;
}

void takt_touches_add(takt_serial *serial, JNIEnv *jni, const takt_switch_point *point,
                      takt_visit visit) {
    if (!is_asked(serial))
        return;
    has_library_points |= point->kind == TAKT_POINT_LIBRARY_SYNC;
    /* What main does before it has started anything can race with nothing. */
    has_company = has_company || takt_scheduler_others_wait(serial->scheduler, TAKT_NEVER);
    if (has_library_points || !has_company || touches.size >= MOST_NOTED * sizeof(takt_touch))
        return;
    bool is_plain = point->kind == TAKT_POINT_FIELD;
    uint32_t object = takt_touches_number(jni, point->holder, point->slot);
    if (!object)
        return;
    takt_id party = takt_scheduler_owner(serial->scheduler);
    object_use *use = use_at(object);
    use->first_party = use->first_party ? use->first_party : party;
    use->is_shared |= use->first_party != party;
    /* A VarHandle does not say which volatile field it works on, so those of an object are one. */
    takt_touch touch = {.visit = visit,
                        .object = object,
                        .slot = is_plain ? point->slot : 0,
                        .is_write = point->is_write,
                        .is_plain = is_plain};
    takt_buffer_append(&touches, &touch, sizeof touch);
}

void takt_touches_note_race(takt_serial *serial, JNIEnv *jni, jobject holder, const char *field) {
    uint32_t object =
        is_asked(serial)
            ? takt_touches_number(jni, holder, (uint32_t)takt_hash_text(field, strlen(field)))
            : 0;
    if (object)
        use_at(object)->has_race = true;
}

void takt_touches_hand_in(const takt_serial *serial) {
    takt_buffer shared = {0};
    const takt_touch *all = (const takt_touch *)touches.data;
    size_t count = has_library_points ? 0 : touches.size / sizeof *all;
    for (size_t i = 0; i < count && shared.size < MOST_HANDED_IN * sizeof *all; i++) {
        takt_touch touch = all[i];
        touch.has_race = use_at(touch.object)->has_race;
        if (use_at(touch.object)->is_shared)
            takt_buffer_append(&shared, &touch, sizeof touch);
    }
    if (has_library_points)
        takt_buffer_append(&shared, &(takt_touch){0}, sizeof(takt_touch));
    if (shared.size)
        takt_error_free(takt_reply_write(TAKT_REPLY_TOUCHES, &shared, serial->options->course));
    takt_buffer_free(&shared);
}

void takt_touches_clear(JNIEnv *jni) {
    takt_object_map_clear(&objects, jni);
    takt_numbering_free(&statics);
    takt_buffer_free(&static_numbers);
    takt_buffer_free(&uses);
    takt_buffer_free(&touches);
    has_company = has_library_points = false;
}
