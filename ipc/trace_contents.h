/* The inside of a takt_trace_reader, shared by the file that opens it and the one that streams. */
#ifndef TAKT_IPC_TRACE_CONTENTS_H
#define TAKT_IPC_TRACE_CONTENTS_H

#include "ipc/block.h"
#include "ipc/trace_reader.h"

struct takt_trace_reader {
    const char *path;
    int file;
    uint64_t file_size;
    takt_trace_summary summary;
    takt_arena arena;

    takt_buffer blocks; /* of takt_block: the whole blocks of steps and of counts */
    takt_buffer names;
    takt_buffer frames;
    takt_buffer stacks;
    takt_buffer notes;
};

#endif
