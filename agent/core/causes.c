#include "agent/core/causes.h"

#include <inttypes.h>
#include <string.h>

#include "agent/core/control.h"
#include "agent/core/threads.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/stack.h"
#include "base/random.h"
#include "base/real_time.h"

enum {
    NOTED_FRAMES = 32,
    NAMED_CAUSES = 3,
};

typedef enum reach {
    FROM_ITS_TURN_ON,
    WHOLE_RUN, /* it is noticed later than it happens */
    NO_TURN,   /* it changes only counts */
} reach;

static reach reach_of(const takt_note *note) {
    if (strcmp(note->kind, "exact-limit") == 0)
        return NO_TURN;
    return strcmp(note->kind, "hook") == 0 ? WHOLE_RUN : FROM_ITS_TURN_ON;
}

static takt_note *lowering(const takt_causes *causes, size_t *count) {
    *count = causes->lowering.size / sizeof(takt_note);
    return (takt_note *)causes->lowering.data;
}

void takt_causes_init(takt_causes *causes) {
    *causes = (takt_causes){.lock = TAKT_LOCK(CAUSES)};
}

void takt_causes_free(takt_causes *causes) {
    takt_buffer_free(&causes->lowering);
    takt_arena_free(&causes->arena);
}

const char *takt_causes_why_partial(takt_causes *causes) {
    takt_acquire(&causes->lock);
    size_t count;
    const takt_note *notes = lowering(causes, &count);
    const char *why = count ? notes->detail : causes->is_partial ? "memory ran out" : NULL;
    takt_release(&causes->lock);
    return why;
}

/* The latest note that can explain `turn`, of a kind that is not among the `named`; or NULL. */
static const takt_note *next_suspect(const takt_causes *causes, uint64_t turn,
                                     const takt_note *const *named) {
    size_t count;
    const takt_note *latest = NULL;
    for (const takt_note *note = lowering(causes, &count); count--; note++) {
        bool is_suspect = reach_of(note) == WHOLE_RUN ||
                          (reach_of(note) == FROM_ITS_TURN_ON && note->turn <= turn);
        for (size_t i = 0; named[i]; i++)
            is_suspect &= strcmp(named[i]->kind, note->kind) != 0;
        if (is_suspect && (!latest || note->turn > latest->turn))
            latest = note;
    }
    return latest;
}

void takt_causes_explain(takt_causes *causes, uint64_t turn, takt_buffer *text) {
    const takt_note *named[NAMED_CAUSES + 1] = {0};
    takt_acquire(&causes->lock);
    for (size_t i = 0; i < NAMED_CAUSES && (named[i] = next_suspect(causes, turn, named)); i++) {
        takt_buffer_printf(text, "\ncontrol is partial: %s", named[i]->detail);
        if (named[i]->turn && named[i]->turn <= turn)
            takt_buffer_printf(text, " (turn %" PRIu64 ")", named[i]->turn);
    }
    takt_release(&causes->lock);
}

static void remember(takt_causes *causes, const takt_note *note) {
    causes->is_partial = true;
    /* A replay's own come after all of its trace's. */
    if (causes->lowering.size >= 2 * sizeof *note * TAKT_REMEMBERED_CAUSES)
        return;
    const char *detail = note->detail ? note->detail : note->kind;
    takt_note kept = {.kind = takt_arena_text(&causes->arena, note->kind, strlen(note->kind)),
                      .detail = takt_arena_text(&causes->arena, detail, strlen(detail)),
                      .turn = note->turn};
    if (kept.kind && kept.detail)
        takt_buffer_append(&causes->lowering, &kept, sizeof kept);
}

void takt_run_note(takt_run *run, const takt_note *note) {
    takt_causes *causes = takt_run_causes(run);
    takt_acquire(&causes->lock);
    if (note->lowers_control)
        remember(causes, note);
    takt_release(&causes->lock);
    takt_note placed = *note;
    if (takt_run_is_active(run) && takt_the_control->has_schedule &&
        !takt_the_control->has_virtual_time && !note->time_ns) {
        const takt_thread *thread = takt_thread_current();
        placed.owner = thread && thread->owner != &thread->own ? thread->owner->id : 0;
        placed.time_ns = takt_real_time_ns() - takt_run_start_ns(run);
    }
    takt_trace_writer_note(takt_run_writer(run), &placed);
}

/* Spares a cause that is met in a loop the walk of the stack. */
static bool is_new_cause(takt_causes *causes, const char *kind, const char *detail) {
    uint64_t hash =
        takt_hash_pair(takt_hash_text(kind, strlen(kind)), takt_hash_text(detail, strlen(detail)));
    takt_acquire(&causes->lock);
    size_t i = 0;
    while (i < causes->count && causes->hashes[i] != hash)
        i++;
    bool is_new = i == causes->count;
    if (is_new && causes->count < TAKT_REMEMBERED_CAUSES)
        causes->hashes[causes->count++] = hash;
    takt_release(&causes->lock);
    return is_new;
}

/* Fills in the detail, turn and stack of `note`. */
static TAKT_PRINTF(3, 0) void note_here(takt_run *run, takt_note note, const char *format,
                                        va_list arguments) {
    takt_buffer detail = {0}, stack = {0};
    takt_buffer_vprintf(&detail, format, arguments);
    note.detail = takt_buffer_text(&detail);
    if (is_new_cause(takt_run_causes(run), note.kind, note.detail)) {
        takt_stack_append(&stack, NULL, "", NOTED_FRAMES);
        note.stack = takt_buffer_text(&stack);
        note.turn = takt_run_turn(run);
        takt_run_note(run, &note);
    }
    takt_buffer_free(&detail);
    takt_buffer_free(&stack);
}

void takt_run_uncontrolled(takt_run *run, const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_here(run, (takt_note){TAKT_NOTE_UNCONTROLLED, kind, .lowers_control = true}, format,
              arguments);
    va_end(arguments);
}

void takt_run_unsteady(takt_run *run, const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_here(run, (takt_note){TAKT_NOTE_UNCONTROLLED, .kind = kind}, format, arguments);
    va_end(arguments);
}
