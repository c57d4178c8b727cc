/* More of a trace writer, for making one trace from what another writer was told.
 *
 * Threads: as the writer; nothing may copy in the opposite direction. */
#ifndef TAKT_IPC_TRACE_COPY_H
#define TAKT_IPC_TRACE_COPY_H

#include "ipc/block.h"
#include "ipc/trace_file.h"
#include "ipc/trace_writer.h"

/* A writer with the header of `source`, which must outlive it. It takes over `file`, even if it
 * fails. The trace appears only at a _flush or at _finish, so it can replace a whole one. */
takt_error takt_trace_writer_open_like(takt_trace_writer *source, takt_trace_file *file,
                                       takt_trace_writer **out);

/* Brings its names and frames up to date with those of `source`, under the same numbers. */
void takt_trace_writer_copy_tables(takt_trace_writer *writer, takt_trace_writer *source);

/* Adds a block of bytes, steps or counts that is already packed, for any offset. */
void takt_trace_writer_copy_block(takt_trace_writer *writer, takt_block block,
                                  const takt_buffer *framed);

/* Appends a takt_frame for each frame of `stack`, the innermost first. */
void takt_trace_writer_unwind(takt_trace_writer *writer, takt_stack stack, takt_buffer *frames);

#endif
