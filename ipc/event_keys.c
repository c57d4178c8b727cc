#include "ipc/event_keys.h"

#include <string.h>

#include "base/random.h"

/* What an owner's next step does. Each has keys of its own, so that one pause more or less leaves
 * the keys of the other steps as they were. */
typedef enum stage {
    BEGINS,
    BEGINS_SYSTEM,
    ENDS_WAIT,
    ENDS_PAUSE,
    STAGE_COUNT
} stage;

typedef struct progress {
    uint64_t count; /* of turns begun; or of what a creator has made, or sent to one receiver */
    uint64_t system_turns;
    uint64_t last_effect; /* its key, which one effect more or less before it seldom changes */
    uint64_t repeats[STAGE_COUNT]; /* steps that have moved none of those */
    stage next;
    uint64_t after_point; /* the key of its next step, if it has paused at a switch point */
} progress;

static void *element(takt_event_keys *keys, takt_numbering *numbering, takt_buffer *array,
                     uint64_t key, size_t size) {
    uint32_t number = takt_numbering_add(numbering, key);
    void *found = number ? takt_array_at(array, number - 1, size) : NULL;
    keys->failed |= !found;
    return found;
}

static void set_label(takt_event_keys *keys, takt_id id, uint64_t label) {
    uint64_t *slot = element(keys, &keys->ids, &keys->labels, id, sizeof *slot);
    if (slot)
        *slot = label;
}

static uint64_t label_of(const takt_event_keys *keys, takt_id id) {
    uint32_t number = keys->failed ? 0 : takt_numbering_find(&keys->ids, id);
    return number ? ((const uint64_t *)keys->labels.data)[number - 1] : id;
}

static progress *progress_of(takt_event_keys *keys, uint64_t label) {
    return element(keys, &keys->named, &keys->progress, label, sizeof(progress));
}

void takt_event_keys_name_actor(takt_event_keys *keys, takt_id actor, const char *system,
                                const char *path) {
    set_label(
        keys, actor,
        takt_hash_pair(takt_hash_text(system, strlen(system)), takt_hash_text(path, strlen(path))));
}

static uint64_t key_of(uint64_t label, const progress *so_far, stage next) {
    uint64_t place = next == BEGINS          ? so_far->count
                     : next == BEGINS_SYSTEM ? so_far->system_turns
                                             : so_far->last_effect;
    return takt_hash_pair(takt_hash_pair(label, next),
                          takt_hash_pair(place, so_far->repeats[next]));
}

uint64_t takt_event_keys_next(takt_event_keys *keys, takt_id owner, bool is_system) {
    uint64_t label = label_of(keys, owner);
    const progress *so_far = progress_of(keys, label);
    if (!so_far)
        return 0;
    if (so_far->after_point)
        return so_far->after_point;
    return key_of(label, so_far,
                  so_far->next == BEGINS && is_system ? BEGINS_SYSTEM : so_far->next);
}

uint64_t takt_event_keys_after_pause(takt_event_keys *keys, takt_id owner) {
    uint64_t label = label_of(keys, owner);
    const progress *so_far = progress_of(keys, label);
    return so_far ? key_of(label, so_far, ENDS_PAUSE) : 0;
}

uint64_t takt_event_keys_after_point(const takt_event_keys *keys, takt_id owner, uint32_t site,
                                     uint64_t visits) {
    return takt_hash_pair(takt_hash_pair(label_of(keys, owner), ~(uint64_t)site), visits);
}

uint64_t takt_event_keys_effect(takt_event_keys *keys, takt_id owner, takt_effect effect) {
    uint64_t label = label_of(keys, owner);
    bool is_send = effect.kind == TAKT_EFFECT_SEND || effect.kind == TAKT_EFFECT_SYSTEM_SEND;
    uint64_t series = takt_hash_pair(takt_hash_pair(label, STAGE_COUNT + effect.kind),
                                     is_send ? label_of(keys, effect.target) : 0);
    progress *made = progress_of(keys, series);
    uint64_t key = made ? takt_hash_pair(series, ++made->count) : 0;
    progress *so_far = progress_of(keys, label);
    if (so_far) {
        so_far->last_effect = key;
        so_far->repeats[ENDS_WAIT] = so_far->repeats[ENDS_PAUSE] = 0;
    }
    if (effect.kind == TAKT_EFFECT_TASK || effect.kind == TAKT_EFFECT_TIMER ||
        effect.kind == TAKT_EFFECT_THREAD)
        set_label(keys, effect.target, key);
    return key;
}

void takt_event_keys_end(takt_event_keys *keys, const takt_step *step) {
    bool is_owners = takt_step_is_turn(step->kind) || step->kind == TAKT_STEP_EMPTY;
    progress *so_far = is_owners ? progress_of(keys, label_of(keys, step->owner)) : NULL;
    if (!so_far)
        return;
    if (so_far->after_point) {
        /* The part before the point has been counted. */
    } else if (so_far->next == BEGINS && step->kind == TAKT_STEP_SYSTEM_MESSAGE) {
        so_far->system_turns++;
    } else if (so_far->next == BEGINS && step->kind != TAKT_STEP_EMPTY) {
        so_far->count++;
        so_far->repeats[BEGINS] = 0;
    } else if (so_far->next == BEGINS || !step->effect_count) {
        so_far->repeats[so_far->next]++;
    }
    so_far->after_point =
        step->site ? takt_event_keys_after_point(keys, step->owner, step->site, step->visits) : 0;
    so_far->next = step->ending == TAKT_ENDING_DONE     ? BEGINS
                   : step->ending == TAKT_ENDING_PAUSED ? ENDS_PAUSE
                                                        : ENDS_WAIT;
}

void takt_event_keys_free(takt_event_keys *keys) {
    takt_numbering_free(&keys->ids);
    takt_buffer_free(&keys->labels);
    takt_numbering_free(&keys->named);
    takt_buffer_free(&keys->progress);
}
