#include "ipc/window_notes.h"

#include <stdlib.h>
#include <utlist.h>

#include "ipc/column.h"

enum {
    MOST_FAILURES_OF_A_KIND = 100,
    MOST_OTHERS_OF_A_TYPE = 500,
};

typedef struct takt_kept_note {
    struct takt_kept_note *prev, *next;
    uint64_t number;
    takt_note note;
    char texts[];
} kept_note;

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static kept_note *keep(const takt_note *note) {
    takt_note copy = *note;
    const char **texts[] = {&copy.kind, &copy.detail, &copy.stack};
    size_t size = 0;
    for (size_t i = 0; i < TAKT_COUNT(texts); i++)
        size += strlen(or_empty(*texts[i])) + 1;
    kept_note *kept = malloc(sizeof *kept + size);
    if (!kept)
        return NULL;
    char *next = kept->texts;
    for (size_t i = 0; i < TAKT_COUNT(texts); i++) {
        size = strlen(or_empty(*texts[i])) + 1;
        *texts[i] = memcpy(next, or_empty(*texts[i]), size);
        next += size;
    }
    kept->note = copy;
    return kept;
}

static void forget(takt_window_notes *notes, kept_note *kept) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the list holds it.
    DL_DELETE(notes->list, kept);
    free(kept);
}

static bool make_room(takt_window_notes *notes, const takt_note *note) {
    bool is_failure = note->type == TAKT_NOTE_FAILURE;
    kept_note *oldest = NULL, *each;
    size_t alike = 0;
    DL_FOREACH(notes->list, each) {
        bool is_same_kind = strcmp(each->note.kind, or_empty(note->kind)) == 0;
        if (each->note.type != note->type || (is_failure && !is_same_kind))
            continue;
        if (!is_failure && is_same_kind && strcmp(each->note.detail, or_empty(note->detail)) == 0)
            return false;
        oldest = oldest ? oldest : each;
        alike++;
    }
    if (is_failure && alike >= MOST_FAILURES_OF_A_KIND)
        forget(notes, oldest);
    return is_failure || alike < MOST_OTHERS_OF_A_TYPE;
}

void takt_window_notes_add(takt_window_notes *notes, const takt_note *note) {
    kept_note *kept = make_room(notes, note) ? keep(note) : NULL;
    if (!kept)
        return;
    kept->number = ++notes->added;
    DL_APPEND(notes->list, kept);
}

void takt_window_notes_expire(takt_window_notes *notes, uint64_t start_ns) {
    kept_note *each, *following;
    DL_FOREACH_SAFE(notes->list, each, following) {
        if (each->note.type == TAKT_NOTE_FAILURE && each->note.time_ns < start_ns)
            forget(notes, each);
    }
}

void takt_window_notes_copy(const takt_window_notes *notes, uint64_t seen, takt_arena *arena,
                            takt_buffer *out) {
    const kept_note *each;
    DL_FOREACH(notes->list, each) {
        if (each->number <= seen)
            continue;
        takt_note note = each->note;
        note.kind = takt_column_text(arena, note.kind);
        note.detail = takt_column_text(arena, note.detail);
        note.stack = takt_column_text(arena, note.stack);
        takt_buffer_append(out, &note, sizeof note);
    }
}

void takt_window_notes_free(takt_window_notes *notes) {
    kept_note *each, *following;
    DL_FOREACH_SAFE(notes->list, each, following) {
        free(each);
    }
    notes->list = NULL;
}
