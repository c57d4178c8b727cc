/* The newest part of a parallel recording, in bounded memory.
 *
 * It is a ring of compressed *slices*. Each holds some steps, their inputs' bytes, the descriptions
 * of the owners that they mention, and the samples of that time, so any slice can go without the
 * others missing it. Beside the ring there are only the owners that are alive, and a bounded list
 * of notes. Names and frames keep the numbers of the run's writer. ipc/excerpt.h makes a trace of a
 * window.
 *
 * Threads: any. Memory: arguments are copied. When memory runs out, a slice is lost, and the window
 * begins after it. */
#ifndef TAKT_IPC_WINDOW_H
#define TAKT_IPC_WINDOW_H

#include "base/options.h"
#include "ipc/block.h"
#include "ipc/trace.h"

/* The size of a window that was given only a duration. */
#define TAKT_DEFAULT_WINDOW_BYTES UINT64_C(256000000)

typedef struct takt_window takt_window;

/* NULL when memory runs out. */
takt_window *takt_window_new(takt_window_limit limit, bool keeps_state);
void takt_window_free(takt_window *window);

/* An owner must be described before its last step is added. */
void takt_window_add_owner(takt_window *window, const takt_owner_description *owner);
void takt_window_add_steps(takt_window *window, const takt_step *steps, size_t count);
void takt_window_add_note(takt_window *window, const takt_note *note);

typedef struct takt_window_sample {
    uint64_t time_ns;
    uint64_t bytecodes;
    uint64_t samples;
    uint64_t depth; /* how many takt_frame follow, the innermost first */
} takt_window_sample;

void takt_window_add_sample(takt_window *window, takt_window_sample sample,
                            const takt_frame *frames);

typedef struct takt_packed_block {
    takt_block block;
    takt_buffer framed; /* empty if there is no such block */
} takt_packed_block;

typedef struct takt_slice {
    takt_packed_block bytes, steps, owners, samples;
    uint64_t last_ns; /* when the last of its steps ended, or its last sample was taken */
    uint64_t bytecodes;
} takt_slice;

/* How far a reader of the window has come. Zeroed, it has seen nothing. */
typedef struct takt_window_mark {
    uint64_t slices, notes;
    uint64_t bytes; /* of all slices up to there */
} takt_window_mark;

/* What a window held at one moment. It stays as it is, however the window moves on. */
typedef struct takt_window_view {
    takt_window_limit limit;
    uint64_t start_ns; /* every step since then is there */
    bool is_full;      /* its size, and not its duration, decided that */
    uint64_t bytes;    /* of the whole window */
    bool has_gap;      /* slices that followed the mark are gone */
    takt_window_mark mark;
    takt_buffer slices; /* of `const takt_slice *`, the oldest first */
    takt_buffer notes;  /* of takt_note */
    takt_arena arena;
} takt_window_view;

/* Moves the window on to `now_ns`, and gives what came after `seen`. False when memory runs out.
 * Either way, end with takt_window_view_free. */
bool takt_window_look(takt_window *window, uint64_t now_ns, takt_window_mark seen,
                      takt_window_view *view);
void takt_window_view_free(takt_window_view *view);

/* Gives `describe` each living owner that `step` mentions. It must not call the window. */
void takt_window_describe(takt_window *window, const takt_step *step,
                          void (*describe)(void *context, const takt_owner_description *owner),
                          void *context);

#endif
