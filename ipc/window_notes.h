/* The notes that a window keeps: the newest failures of each kind, and the first of the others,
 * which hold for the whole run.
 *
 * Threads: no lock. Memory: zeroed is empty and ready. */
#ifndef TAKT_IPC_WINDOW_NOTES_H
#define TAKT_IPC_WINDOW_NOTES_H

#include "base/arena.h"
#include "base/buffer.h"
#include "ipc/trace.h"

typedef struct takt_window_notes {
    struct takt_kept_note *list; /* the oldest first */
    uint64_t added;
} takt_window_notes;

void takt_window_notes_add(takt_window_notes *notes, const takt_note *note);

/* Forgets the failures from before `start_ns`. */
void takt_window_notes_expire(takt_window_notes *notes, uint64_t start_ns);

/* Appends a takt_note, with its texts in `arena`, for each that came after the first `seen`. */
void takt_window_notes_copy(const takt_window_notes *notes, uint64_t seen, takt_arena *arena,
                            takt_buffer *out);

void takt_window_notes_free(takt_window_notes *notes);

#endif
