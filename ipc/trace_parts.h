/* Visits a trace's owners and counts one block at a time, in any order. Threads: as the reader. */
#ifndef TAKT_IPC_TRACE_PARTS_H
#define TAKT_IPC_TRACE_PARTS_H

#include "ipc/trace_reader.h"

/* Parts are numbered from 0 in the order of the file. Some hold nothing to visit. */
size_t takt_trace_part_count(const takt_trace_reader *reader);

/* The part that was written at about the time of `turn`. */
size_t takt_trace_part_near(const takt_trace_reader *reader, uint64_t turn);

takt_error takt_trace_part_visit(const takt_trace_reader *reader, size_t part,
                                 const takt_trace_visitor *visitor, void *context);

#endif
