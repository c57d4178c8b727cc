/* What the files that write a frame share. */
#ifndef TAKT_DEBUGGER_WEB_FRAME_PARTS_H
#define TAKT_DEBUGGER_WEB_FRAME_PARTS_H

#include "debugger/web/frame.h"

typedef struct takt_draft {
    takt_cast *cast;
    takt_mirror *mirror;
    const takt_frame_wish *wish;
    takt_session_status status;
    takt_arena arena;
    takt_buffer *out;
    /* The members of those names, which grow while the others are written. */
    takt_buffer descriptions, rows;
} takt_draft;

/* Makes sure that the page knows the actor with this number, and returns the number. */
uint32_t takt_draft_mention(takt_draft *draft, uint32_t number);

/* Whether the actor's flame graph, which has this hash, is news to the page. */
bool takt_draft_takes_flame(takt_draft *draft, uint32_t number, uint64_t hash);

/* Each writes members of the frame, with a comma before them. */
takt_error takt_draft_turns(takt_draft *draft, takt_seen_turns turns);
takt_error takt_draft_details(takt_draft *draft);

/* A comma, unless `out` is empty or has just opened a list. */
void takt_write_comma(takt_buffer *out);
/* `before`, then a JSON string, cut if it is very long. */
void takt_write_string(takt_buffer *out, const char *before, const char *text);
/* The same for a class, as its author named it. */
void takt_write_class(takt_buffer *out, const char *before, const char *name);
/* The same for a message: its contents if they are known, or else its class. */
void takt_write_message(takt_buffer *out, const char *before, const char *name,
                        const char *contents);
/* The member "mark", if there is such a mark. */
void takt_write_mark(takt_draft *draft, uint32_t mark);

#endif
