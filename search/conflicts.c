#include "search/conflicts.h"

#include <stdlib.h>

#include "base/random.h"
#include "search/housekeeping.h"

/* What can be accessed. The first two are an actor's. */
enum {
    MAILBOX = 1,
    LIFE,
    SHARED_STATE,
    FIELDS,
    ASKS,
    DEADLINE,
    TOUCHED,
};

typedef struct analysis {
    takt_conflicts *conflicts;
    const takt_trial *trial;
    const takt_schedule *schedule;
    uint32_t *stride_of; /* by event */
    uint32_t events;     /* how many lie within the strides */
    uint32_t last_word;  /* the event that decided when the JVM exits, or 0 */
    /* The keys of the timers and waits that were hurried, and of those that could have been. */
    takt_numbering deadlines;
    bool has_actors;
    size_t touches_read;
} analysis;

static void add_access(analysis *a, uint64_t kind, takt_id actor, uint64_t subject, bool is_write) {
    takt_access access = {takt_hash_pair(kind, actor), subject, is_write, kind == TOUCHED};
    takt_buffer_append(&a->conflicts->accesses, &access, sizeof access);
}

static void add_reversal(takt_conflicts *conflicts, takt_reversal reversal) {
    takt_buffer_append(&conflicts->reversals, &reversal, sizeof reversal);
}

static void add_arrival(analysis *a, const takt_deed *deed) {
    takt_id target = deed->effect.target;
    if (deed->effect.kind == TAKT_EFFECT_REPLY)
        add_access(a, ASKS, 0, deed->key, true);
    else if (takt_deed_is_mail(a->schedule, deed))
        add_access(a, MAILBOX, target, deed->key, true);
    else if (takt_deed_changes_life(a->schedule, deed))
        add_access(a, LIFE, target, deed->key, true);
}

static void add_touches(analysis *a, uint32_t number) {
    const takt_touch *touches = (const takt_touch *)a->trial->touches.data;
    uint64_t subject = takt_event_at(a->schedule, number)->key;
    for (; a->touches_read < a->trial->touches.size / sizeof *touches; a->touches_read++) {
        const takt_touch *touch = &touches[a->touches_read];
        if (touch->visit.step > number)
            return;
        add_access(a, TOUCHED, takt_touch_place(touch), ++subject, touch->is_write);
    }
}

static void add_accesses(analysis *a, uint32_t number) {
    const takt_schedule *schedule = a->schedule;
    const takt_event *event = takt_event_at(schedule, number);
    const takt_deed *cause = takt_deed_at(schedule, event->cause);
    if (event->kind == TAKT_STEP_MOVE) {
        if (cause)
            add_arrival(a, cause);
        return;
    }
    for (uint32_t i = 0; i < event->deed_count; i++) {
        if (!takt_deed_at(schedule, event->first_deed + i)->moved_in)
            add_arrival(a, takt_deed_at(schedule, event->first_deed + i));
    }
    const takt_known_owner *owner = takt_owners_find(&schedule->owners, event->owner);
    bool is_actor = owner && owner->is_actor;
    bool is_main = event->owner == takt_event_at(schedule, 1)->owner;
    bool has_message = cause && event->kind == TAKT_STEP_MESSAGE;
    uint64_t subject = has_message ? cause->key : event->key;
    uint32_t flags = takt_trial_remark(a->trial, number).flags;
    if (has_message)
        add_access(a, LIFE, event->owner, subject, false);
    const takt_event *earlier = takt_event_at(schedule, event->earlier);
    bool is_after_point = earlier && earlier->is_at_point;
    if (!a->has_actors)
        add_touches(a, number);
    if ((flags & TAKT_STEP_IS_TRACKED) && !a->has_actors && number != a->last_word) {
        add_access(a, SHARED_STATE, 0, subject, false);
        if (!is_main)
            add_access(a, FIELDS, 0, subject, false);
        return;
    }
    if ((flags & TAKT_STEP_TOUCHED_SHARED) || is_after_point || number == a->last_word)
        add_access(a, SHARED_STATE, 0, subject, true);
    /* Every actor is built and stopped, and that seldom touches what a task can reach. */
    if ((flags & TAKT_STEP_RAN_PROGRAM) && !is_main && event->kind != TAKT_STEP_SYSTEM_MESSAGE)
        add_access(a, FIELDS, 0, subject, !is_actor);
}

static bool is_new_deadline(analysis *a, uint64_t key) {
    uint32_t known = a->deadlines.count;
    uint32_t number = takt_numbering_add(&a->deadlines, key);
    a->conflicts->accesses.failed |= !number;
    return number > known;
}

/* A near deadline passes either as early as it can, and its step then races like any other, or
 * when nothing else can run, if it has not been withdrawn by then. Each way leads to the other. */
static void add_deadlines(analysis *a, uint32_t number) {
    takt_step_remark remark = takt_trial_remark(a->trial, number);
    uint32_t stride = takt_stride_count(a->conflicts) - 1;
    if (remark.flags & TAKT_STEP_HURRIED) {
        uint64_t key = takt_event_at(a->schedule, number)->key;
        add_access(a, DEADLINE, key, true, true);
        add_reversal(a->conflicts, (takt_reversal){TAKT_REVERSE_HURRY, stride,
                                                   .missed = {takt_hash_pair(DEADLINE, key), false,
                                                              .is_write = true}});
    }
    if (remark.near_key && is_new_deadline(a, remark.near_key)) {
        add_access(a, DEADLINE, remark.near_key, false, true);
        add_reversal(
            a->conflicts,
            (takt_reversal){
                TAKT_REVERSE_PUNCTUALITY, stride,
                .missed = {takt_hash_pair(DEADLINE, remark.near_key), true, .is_write = true},
                .hurried = {remark.near_key, remark.near_ns, .is_held = true}});
    }
}

/* The step that halts the JVM. An actor system takes many steps to shut down, so with one it is the
 * call of exit; or the end of main, if that left only daemons. */
static uint32_t find_last_word(const analysis *a) {
    const takt_schedule *schedule = a->schedule;
    uint32_t number = takt_event_count(schedule);
    if (takt_schedule_summary(schedule)->end.reason != TAKT_END_EXIT)
        return 0;
    if (!a->has_actors)
        return number;
    takt_id main = takt_event_at(schedule, 1)->owner;
    takt_id exiting = takt_event_at(schedule, number)->owner;
    uint32_t first = number;
    while (takt_event_at(schedule, first)->earlier)
        first = takt_event_at(schedule, first)->earlier;
    if (exiting != main && !takt_event_at(schedule, first)->cause)
        return first > 1 && takt_event_at(schedule, first - 1)->owner == main ? first - 1 : 0;
    while (number && !(takt_trial_remark(a->trial, number).flags & TAKT_STEP_TOUCHED_SHARED))
        number = takt_event_at(schedule, number)->earlier;
    return number;
}

static void find_strides(analysis *a) {
    takt_conflicts *conflicts = a->conflicts;
    for (uint32_t number = 1; number <= takt_event_count(a->schedule); number++) {
        if (takt_trial_remark(a->trial, number).flags & TAKT_STEP_HURRIED)
            is_new_deadline(a, takt_event_at(a->schedule, number)->key);
    }
    for (uint32_t number = 1; number <= takt_event_count(a->schedule); number++) {
        uint32_t first_access = (uint32_t)(conflicts->accesses.size / sizeof(takt_access));
        if (!takt_event_at(a->schedule, number)->follows || number == 1) {
            conflicts->is_truncated = takt_stride_count(conflicts) == TAKT_MOST_STRIDES;
            if (conflicts->is_truncated)
                return;
            takt_buffer_append(&conflicts->strides, &(takt_stride){number, first_access, 0},
                               sizeof(takt_stride));
        }
        add_accesses(a, number);
        add_deadlines(a, number);
        if (conflicts->strides.failed)
            return;
        a->stride_of[number] = takt_stride_count(conflicts) - 1;
        a->events = number;
        takt_stride_at(conflicts, a->stride_of[number])->access_count +=
            (uint32_t)(conflicts->accesses.size / sizeof(takt_access)) - first_access;
    }
}

static void put_before(takt_conflicts *conflicts, uint32_t early, uint32_t late) {
    if (early >= late)
        return;
    uint64_t *past = conflicts->pasts + late * conflicts->words;
    for (size_t i = 0; i <= early / 64; i++)
        past[i] |= conflicts->pasts[early * conflicts->words + i];
    past[early / 64] |= UINT64_C(1) << early % 64;
}

static void add_causes(analysis *a, uint32_t number) {
    const takt_event *event = takt_event_at(a->schedule, number);
    const takt_deed *cause = takt_deed_at(a->schedule, event->cause);
    takt_step_remark remark = takt_trial_remark(a->trial, number);
    uint32_t stride = a->stride_of[number];
    const uint32_t causes[] = {event->earlier, remark.enabler, cause ? cause->made_in : 0,
                               cause ? cause->moved_in : 0};
    for (size_t i = 0; i < TAKT_COUNT(causes); i++) {
        if (causes[i] && causes[i] < number)
            put_before(a->conflicts, a->stride_of[causes[i]], stride);
    }
    /* A turn waits for its owner's outbox to empty, but not for a message that crosses a link. */
    const takt_event *earlier = takt_event_at(a->schedule, event->earlier);
    for (uint32_t i = 0; earlier && event->kind != TAKT_STEP_MOVE && i < earlier->deed_count; i++) {
        uint32_t move = takt_deed_at(a->schedule, earlier->first_deed + i)->moved_in;
        if (move && move < number && takt_event_at(a->schedule, move)->owner == event->owner)
            put_before(a->conflicts, a->stride_of[move], stride);
    }
    for (uint32_t i = 0; (remark.flags & TAKT_STEP_FOLLOWS_REST) && i < stride; i++)
        a->conflicts->pasts[stride * a->conflicts->words + i / 64] |= UINT64_C(1) << i % 64;
}

static bool conflict(const takt_conflicts *conflicts, uint32_t one, uint32_t other) {
    const takt_access *these = takt_accesses_of(conflicts, one);
    const takt_access *those = takt_accesses_of(conflicts, other);
    for (uint32_t i = 0; i < takt_stride_at(conflicts, one)->access_count; i++) {
        for (uint32_t k = 0; k < takt_stride_at(conflicts, other)->access_count; k++) {
            if (these[i].object == those[k].object && (these[i].is_write || those[k].is_write))
                return true;
        }
    }
    return false;
}

/* Latest first, so that a conflict which another one orders is not taken for a race. */
static void add_races(takt_conflicts *conflicts, uint32_t late) {
    for (uint32_t early = late; takt_stride_at(conflicts, late)->access_count && early-- > 0;) {
        if (takt_stride_precedes(conflicts, early, late) || !conflict(conflicts, early, late))
            continue;
        add_reversal(conflicts, (takt_reversal){TAKT_REVERSE_RACE, early, .late = late});
        put_before(conflicts, early, late);
    }
}

/* A system message overtakes the mailbox, so a message that was waiting could have gone first. */
static void add_overtaking(analysis *a, const takt_deed *system) {
    uint32_t arrival = takt_deed_arrival(system);
    const takt_deed *waiting = NULL;
    for (uint32_t i = 1; i <= takt_deed_count(a->schedule); i++) {
        const takt_deed *deed = takt_deed_at(a->schedule, i);
        if (deed->effect.kind == TAKT_EFFECT_SEND && deed->effect.target == system->effect.target &&
            (!deed->handled_in || deed->handled_in > arrival) &&
            (!waiting || takt_deed_arrival(deed) < takt_deed_arrival(waiting)))
            waiting = deed;
    }
    if (!waiting || takt_deed_arrival(waiting) > a->events)
        return;
    uint32_t early = a->stride_of[arrival], other = a->stride_of[takt_deed_arrival(waiting)];
    takt_access turn = {takt_hash_pair(LIFE, system->effect.target), waiting->key,
                        .is_write = false};
    if (early != other && !takt_stride_precedes(a->conflicts, early, other))
        add_reversal(a->conflicts,
                     (takt_reversal){TAKT_REVERSE_FORESTALLED, early, .missed = turn});
}

static void add_forestallings(analysis *a) {
    bool is_work_left = false;
    int64_t paused = 0; /* parties that the end has left at a switch point */
    for (uint32_t i = 1; i <= takt_deed_count(a->schedule); i++) {
        const takt_deed *deed = takt_deed_at(a->schedule, i);
        takt_effect_kind kind = deed->effect.kind;
        if (takt_deed_changes_life(a->schedule, deed) && takt_deed_arrival(deed) <= a->events)
            add_overtaking(a, deed);
        is_work_left |=
            !deed->handled_in &&
            (kind == TAKT_EFFECT_SEND || kind == TAKT_EFFECT_TASK || kind == TAKT_EFFECT_THREAD);
    }
    for (uint32_t number = 1; number <= takt_event_count(a->schedule); number++) {
        const takt_event *event = takt_event_at(a->schedule, number);
        const takt_event *earlier = takt_event_at(a->schedule, event->earlier);
        paused +=
            event->is_at_point - (earlier && earlier->is_at_point && event->kind != TAKT_STEP_MOVE);
    }
    is_work_left |= paused > 0;
    takt_access anything = {takt_hash_pair(SHARED_STATE, 0), 0, .is_write = true};
    if (is_work_left && a->last_word && a->last_word <= a->events)
        add_reversal(a->conflicts, (takt_reversal){TAKT_REVERSE_FORESTALLED,
                                                   a->stride_of[a->last_word], .missed = anything});
}

static void order_strides(analysis *a) {
    takt_conflicts *conflicts = a->conflicts;
    uint32_t last_rest = 0;
    for (uint32_t number = 1; number <= a->events; number++) {
        uint32_t stride = a->stride_of[number];
        add_causes(a, number);
        /* Whatever follows a rest comes after all that went before it. */
        if (takt_trial_remark(a->trial, number).flags & TAKT_STEP_FOLLOWS_REST)
            last_rest = stride;
        for (size_t i = 0; last_rest && last_rest < stride && i < conflicts->words; i++)
            conflicts->pasts[stride * conflicts->words + i] |=
                conflicts->pasts[last_rest * conflicts->words + i];
        if (number == a->events || a->stride_of[number + 1] != stride)
            add_races(conflicts, stride);
    }
}

takt_error takt_conflicts_find(takt_conflicts *conflicts, const takt_trial *trial) {
    *conflicts = (takt_conflicts){0};
    analysis a = {.conflicts = conflicts, .trial = trial, .schedule = &trial->schedule};
    if (!takt_event_count(a.schedule))
        return TAKT_OK;
    a.has_actors = takt_schedule_has_actors(a.schedule);
    a.last_word = find_last_word(&a);
    a.stride_of = calloc((size_t)takt_event_count(a.schedule) + 1, sizeof *a.stride_of);
    if (a.stride_of)
        find_strides(&a);
    conflicts->words = takt_stride_count(conflicts) / 64 + 1;
    conflicts->pasts =
        calloc(conflicts->words * takt_stride_count(conflicts) + 1, sizeof *conflicts->pasts);
    bool has_room = a.stride_of && conflicts->pasts && !conflicts->strides.failed &&
                    !conflicts->accesses.failed;
    if (has_room) {
        order_strides(&a);
        add_forestallings(&a);
    }
    free(a.stride_of);
    takt_numbering_free(&a.deadlines);
    return has_room && !conflicts->reversals.failed ? TAKT_OK : takt_error_no_memory();
}

void takt_conflicts_free(takt_conflicts *conflicts) {
    takt_buffer_free(&conflicts->strides);
    takt_buffer_free(&conflicts->accesses);
    takt_buffer_free(&conflicts->reversals);
    free(conflicts->pasts);
}
