#include "search/exhaustive.h"

#include <stdlib.h>

#include "base/random.h"
#include "search/conflicts.h"

/* More than this many bytes of plans would not be run in a day. */
static const size_t MOST_PLANNED = (size_t)1 << 30;

/* An order of conflicts is a set of *marks*, one for each access: a hash of the access and of those
 * to its object before it. Orders that differ only in steps that commute have the same marks. */
typedef struct plan {
    takt_buffer hint_steps;
    takt_buffer marks; /* of its beginning, up to the step that it brings forward */
} plan;

typedef struct object_history {
    uint64_t written;
    uint64_t read_since;
} object_history;

typedef struct marking {
    takt_numbering objects;
    takt_buffer histories;
    takt_buffer marks;
    uint64_t sum;
} marking;

struct takt_exhaustive {
    takt_buffer plans;      /* a stack */
    size_t planned_size;    /* in bytes */
    takt_numbering planned; /* the sums of every plan's marks, ever */
    takt_buffer runs;       /* of takt_buffer: each one's marks, sorted */
    bool has_gaps;
};

takt_exhaustive *takt_exhaustive_new(void) {
    return calloc(1, sizeof(takt_exhaustive));
}

static plan *top_plan(const takt_exhaustive *search) {
    return search->plans.size ? (plan *)(search->plans.data + search->plans.size) - 1 : NULL;
}

static void drop_plan(takt_exhaustive *search) {
    plan *top = top_plan(search);
    search->planned_size -= top->marks.size;
    takt_buffer_free(&top->hint_steps);
    takt_buffer_free(&top->marks);
    search->plans.size -= sizeof *top;
}

void takt_exhaustive_free(takt_exhaustive *search) {
    if (!search)
        return;
    while (top_plan(search))
        drop_plan(search);
    for (size_t i = 0; i < search->runs.size / sizeof(takt_buffer); i++)
        takt_buffer_free((takt_buffer *)search->runs.data + i);
    takt_buffer_free(&search->plans);
    takt_buffer_free(&search->runs);
    takt_numbering_free(&search->planned);
    free(search);
}

static void mark_access(marking *m, takt_access access) {
    uint32_t number = takt_numbering_add(&m->objects, access.object);
    object_history *history = number ? takt_array_at(&m->histories, number, sizeof *history) : NULL;
    m->marks.failed |= !history;
    if (!history)
        return;
    uint64_t before = history->written + (access.is_write ? history->read_since : 0);
    uint64_t mark = takt_hash_pair(
        takt_hash_pair(access.is_numbered ? 0 : access.object, access.subject), before);
    *history = access.is_write ? (object_history){mark, 0}
                               : (object_history){history->written, history->read_since + mark};
    takt_buffer_append(&m->marks, &mark, sizeof mark);
    m->sum += mark;
}

static void mark_stride(marking *m, const takt_conflicts *conflicts, uint32_t stride) {
    for (uint32_t i = 0; i < takt_stride_at(conflicts, stride)->access_count; i++)
        mark_access(m, takt_accesses_of(conflicts, stride)[i]);
}

/* Leaves the marks. */
static void end_marking(marking *m) {
    takt_numbering_free(&m->objects);
    takt_buffer_free(&m->histories);
}

/* Whether a stride keeps its place, ahead of the step that is brought forward. */
static bool stays_ahead(const takt_conflicts *conflicts, const takt_reversal *reversal,
                        uint32_t stride) {
    if (reversal->kind == TAKT_REVERSE_PUNCTUALITY || reversal->kind == TAKT_REVERSE_HURRY)
        return stride < reversal->early;
    return stride != reversal->early && !takt_stride_precedes(conflicts, reversal->early, stride);
}

/* A step that followed another unasked may be chosen by itself in another order. */
static void add_hint_steps(plan *made, const takt_conflicts *conflicts, const takt_trial *trial,
                           uint32_t stride) {
    const takt_schedule *schedule = &trial->schedule;
    uint32_t event = takt_stride_at(conflicts, stride)->event;
    do {
        takt_hint_step hint_step = {.key = takt_event_at(schedule, event)->key, .is_held = true};
        if (takt_trial_remark(trial, event).flags & TAKT_STEP_HURRIED)
            hint_step.time_ns = takt_event_at(schedule, event)->time_ns;
        takt_buffer_append(&made->hint_steps, &hint_step, sizeof hint_step);
    } while (++event <= takt_event_count(schedule) && takt_event_at(schedule, event)->follows);
}

/* First all that stays ahead, then the step that is brought forward, and then the rest. What the
 * hint steps do not name goes as soon as it can, but no sooner than its deadline. */
static void lay_out(plan *made, const takt_conflicts *conflicts, const takt_trial *trial,
                    const takt_reversal *reversal) {
    uint32_t count = takt_stride_count(conflicts);
    bool is_race = reversal->kind == TAKT_REVERSE_RACE;
    for (uint32_t i = 0; i < count; i++) {
        if (stays_ahead(conflicts, reversal, i))
            add_hint_steps(made, conflicts, trial, i);
    }
    if (reversal->kind == TAKT_REVERSE_PUNCTUALITY)
        takt_buffer_append(&made->hint_steps, &reversal->hurried, sizeof reversal->hurried);
    if (reversal->kind == TAKT_REVERSE_HURRY)
        return;
    if (is_race)
        add_hint_steps(made, conflicts, trial, reversal->late);
    for (uint32_t i = reversal->early; is_race && i < count; i++) {
        if (!stays_ahead(conflicts, reversal, i))
            add_hint_steps(made, conflicts, trial, i);
    }
    const takt_buffer *left_undone = &trial->schedule.left_undone;
    takt_buffer_append(&made->hint_steps, left_undone->data, left_undone->size);
    add_hint_steps(made, conflicts, trial, reversal->early);
}

static bool add_plan(takt_exhaustive *search, const takt_conflicts *conflicts,
                     const takt_trial *trial, const takt_reversal *reversal) {
    marking m = {0};
    for (uint32_t i = 0; i < takt_stride_count(conflicts); i++) {
        if (stays_ahead(conflicts, reversal, i))
            mark_stride(&m, conflicts, i);
    }
    if (reversal->kind == TAKT_REVERSE_RACE)
        mark_stride(&m, conflicts, reversal->late);
    else
        mark_access(&m, reversal->missed);
    end_marking(&m);
    plan made = {.marks = m.marks};
    if (takt_numbering_find(&search->planned, m.sum)) {
        takt_buffer_free(&made.marks);
        return true;
    }
    lay_out(&made, conflicts, trial, reversal);
    takt_buffer_append(&search->plans, &made, sizeof made);
    if (search->plans.failed) {
        takt_buffer_free(&made.marks);
        takt_buffer_free(&made.hint_steps);
        return false;
    }
    search->planned_size += made.marks.size;
    return !made.marks.failed && !made.hint_steps.failed &&
           takt_numbering_add(&search->planned, m.sum);
}

static int compare_marks(const void *one, const void *other) {
    return (*(const uint64_t *)one > *(const uint64_t *)other) -
           (*(const uint64_t *)one < *(const uint64_t *)other);
}

static bool add_run(takt_exhaustive *search, const takt_conflicts *conflicts) {
    marking m = {0};
    for (uint32_t i = 0; i < takt_stride_count(conflicts); i++)
        mark_stride(&m, conflicts, i);
    end_marking(&m);
    if (m.marks.size)
        qsort(m.marks.data, m.marks.size / sizeof(uint64_t), sizeof(uint64_t), compare_marks);
    takt_buffer_append(&search->runs, &m.marks, sizeof m.marks);
    bool is_added = !search->runs.failed && !m.marks.failed;
    if (search->runs.failed)
        takt_buffer_free(&m.marks);
    return is_added;
}

takt_error takt_exhaustive_learn(takt_exhaustive *search, const takt_trial *trial) {
    takt_conflicts conflicts;
    takt_error error = takt_conflicts_find(&conflicts, trial);
    search->has_gaps |= conflicts.is_truncated || trial->is_cut_short || trial->has_crashed;
    bool has_room = !error && add_run(search, &conflicts);
    const takt_reversal *reversals = (const takt_reversal *)conflicts.reversals.data;
    size_t plan_size = takt_stride_count(&conflicts) * sizeof(takt_hint_step);
    for (size_t i = 0; has_room && i < conflicts.reversals.size / sizeof *reversals; i++) {
        if (search->planned_size + search->plans.size / sizeof(plan) * plan_size > MOST_PLANNED)
            search->has_gaps = true;
        else
            has_room = add_plan(search, &conflicts, trial, &reversals[i]);
    }
    takt_conflicts_free(&conflicts);
    return error || has_room ? error : takt_error_no_memory();
}

/* The newest mark is the rarest, so it is looked for first. */
static bool holds_all(const takt_buffer *run, const takt_buffer *marks) {
    for (size_t i = marks->size / sizeof(uint64_t); i-- > 0;) {
        if (!run->size || !bsearch((const uint64_t *)marks->data + i, run->data,
                                   run->size / sizeof(uint64_t), sizeof(uint64_t), compare_marks))
            return false;
    }
    return true;
}

static bool is_covered(const takt_exhaustive *search, const plan *candidate) {
    for (size_t i = search->runs.size / sizeof(takt_buffer); i-- > 0;) {
        if (holds_all((const takt_buffer *)search->runs.data + i, &candidate->marks))
            return true;
    }
    return false;
}

static plan *next_plan(takt_exhaustive *search) {
    while (top_plan(search) && is_covered(search, top_plan(search)))
        drop_plan(search);
    return top_plan(search);
}

bool takt_exhaustive_next(takt_exhaustive *search, takt_buffer *hint_steps) {
    plan *next = next_plan(search);
    if (!next)
        return false;
    *hint_steps = next->hint_steps;
    next->hint_steps = (takt_buffer){0};
    drop_plan(search);
    return true;
}

bool takt_exhaustive_is_complete(takt_exhaustive *search) {
    return !search->has_gaps && !next_plan(search);
}
