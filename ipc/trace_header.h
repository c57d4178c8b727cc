/* A run's options and facts, to and from a trace's first block. Memory: `arena` owns the copies. */
#ifndef TAKT_IPC_TRACE_HEADER_H
#define TAKT_IPC_TRACE_HEADER_H

#include "ipc/trace.pb-c.h"
#include "ipc/trace_reader.h"

/* False when memory runs out. */
bool takt_header_init(Takt__Pb__Header *header, const takt_options *options, takt_arena *arena);
void takt_header_set_facts(Takt__Pb__Header *header, const takt_run_facts *facts,
                           const char *class_path, takt_arena *arena);

/* `summary` borrows from `header`. False if a value is out of its range. */
bool takt_header_read(const Takt__Pb__Header *header, takt_trace_summary *summary,
                      takt_arena *arena);

#endif
