/* What a run prints on one stream: its beginning and end, a hash of it all, and the first line to
 * match.
 *
 * Threads: no lock. Memory: a zeroed transcript is empty and ready. It keeps the first MiB and at
 * least the last 64 KiB, and looks at the first 64 KiB of a line. */
#ifndef TAKT_SEARCH_TRANSCRIPT_H
#define TAKT_SEARCH_TRANSCRIPT_H

#include <regex.h>

#include "base/buffer.h"

typedef struct takt_transcript {
    takt_buffer text;  /* a NUL byte is kept as Java would write it, in two others */
    takt_buffer tail;  /* the last of what did not fit there */
    uint64_t left_out; /* bytes between the two */
    uint64_t hash;
    bool has_match;
    takt_buffer line; /* the one that matched, or else the one under way */
} takt_transcript;

/* `watched` may be NULL. */
void takt_transcript_add(takt_transcript *transcript, const char *bytes, size_t size,
                         const regex_t *watched);
/* The last line needs no line end. */
void takt_transcript_end(takt_transcript *transcript, const regex_t *watched);
/* All that it has kept. */
void takt_transcript_append(const takt_transcript *transcript, takt_buffer *text);
void takt_transcript_free(takt_transcript *transcript);

#endif
