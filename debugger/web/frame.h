/* Writes the frames of viewer/protocol.ts: what has changed for one page since its last frame.
 * Their size does not grow with the number of turns that have passed in between.
 *
 * Threads: as the session. Memory: a zeroed mirror is that of a page that knows nothing. */
#ifndef TAKT_DEBUGGER_WEB_FRAME_H
#define TAKT_DEBUGGER_WEB_FRAME_H

#include "debugger/web/cast.h"

/* What one page has been told. */
typedef struct takt_mirror {
    takt_buffer rows;      /* by the cast's numbers */
    takt_buffer described; /* those numbers */
    uint64_t frames;
    uint64_t position, revision;
    uint32_t look_revision;
    uint64_t about_hash;
    bool is_bloated;
} takt_mirror;

typedef struct takt_watch {
    uint32_t actor;
    bool wants_flame;
} takt_watch;

typedef struct takt_frame_wish {
    const char *motion;
    double speed;
    const char *note;
    const takt_watch *watches;
    size_t watch_count;
    /* What to say in place of a state that would take a JVM's time. NULL waits for it. */
    const char *state_excuse;
    const char *ready;   /* from takt_frame_write_choices, or NULL */
    const char *offline; /* for an offline page: a sentence on which turns it holds */
    uint64_t start;      /* and the first of them */
} takt_frame_wish;

takt_error takt_frame_write(takt_cast *cast, takt_mirror *mirror, const takt_frame_wish *wish,
                            takt_buffer *out);
void takt_mirror_free(takt_mirror *mirror);

/* Replaces what is in `out` with a frame that says only why there is no better one. */
void takt_frame_write_failure(const char *why, takt_buffer *out);

/* May start a JVM. */
takt_error takt_frame_write_choices(takt_cast *cast, takt_buffer *out);

#endif
