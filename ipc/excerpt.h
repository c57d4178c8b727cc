/* A trace that is made from a window. Slices are copied as they are, but for those at its edges.
 *
 * Threads: no lock; the window and its run's writer may be in use meanwhile.
 * Memory: the caller finishes and frees `writer`. */
#ifndef TAKT_IPC_EXCERPT_H
#define TAKT_IPC_EXCERPT_H

#include "ipc/trace_file.h"
#include "ipc/trace_writer.h"
#include "ipc/window.h"

typedef struct takt_excerpt {
    takt_window *window;
    takt_trace_writer *source; /* the run's, which has the header, the names and the frames */
    /* Optional. What happened after `end_ns` is left out. `unfinished` are the steps that were
     * under way then; they stand in for whatever the window has learnt of them since. */
    uint64_t end_ns;
    const takt_step *unfinished;
    size_t unfinished_count;

    /* The rest starts zeroed. */
    takt_trace_writer *writer;
    uint64_t start_ns;
    takt_window_mark mark;
    uint64_t bytes_before; /* of the slices that were gone when it began */
} takt_excerpt;

/* Writes all that the window holds. Takes over `file`, even if it fails. The writer keeps any error
 * of the disk. */
takt_error takt_excerpt_begin(takt_excerpt *excerpt, takt_trace_file *file, uint64_t now_ns);

/* Adds what has come since. False, and nothing is added, if it is time to begin another: this one
 * has fallen behind the window, or would hold twice as much. */
bool takt_excerpt_extend(takt_excerpt *excerpt, uint64_t now_ns);

#endif
