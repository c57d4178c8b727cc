/* A private folder for a search's files. Memory: the buffer holds its path, or nothing. */
#ifndef TAKT_SEARCH_SCRATCH_H
#define TAKT_SEARCH_SCRATCH_H

#include "base/buffer.h"

takt_error takt_scratch_make(takt_buffer *folder);

/* Whether `path` is that of a file in any such folder. */
bool takt_scratch_holds(const char *path);

/* With the files in it. Leaves the buffer empty. */
void takt_scratch_remove(takt_buffer *folder);

#endif
