/* Owners and faults as the messages that a trace and the live channel both use, and back.
 *
 * Threads: no lock. Memory: a row's text is copied into `arena`, which remembers a failure. What is
 * made from a row borrows its text. */
#ifndef TAKT_IPC_ROWS_H
#define TAKT_IPC_ROWS_H

#include "base/arena.h"
#include "ipc/trace.h"
#include "ipc/trace.pb-c.h"

Takt__Pb__Owner takt_owner_row(const takt_owner_description *owner, takt_arena *arena);
takt_owner_description takt_owner_of_row(const Takt__Pb__Owner *row);

Takt__Pb__Fault takt_fault_row(const takt_fault *fault, takt_arena *arena);
takt_fault takt_fault_of_row(const Takt__Pb__Fault *row);

/* A copy that borrows nothing. NULL when memory runs out. */
const takt_fault *takt_fault_copy(const takt_fault *fault, takt_arena *arena);

#endif
