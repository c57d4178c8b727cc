/* Answers the requests of iDEA's Unity viewer from a session. One of its steps is a message to one
 * of the program's actors, together with all turns up to the next such message.
 *
 * Threads: as the session. Memory: set `scene.cast`, zero the rest, and end with _free. */
#ifndef TAKT_DEBUGGER_WEB_IDEA_TALK_H
#define TAKT_DEBUGGER_WEB_IDEA_TALK_H

#include "debugger/web/idea_scene.h"

enum {
    TAKT_LONGEST_IDEA_REPLY = 8000
};

typedef struct takt_idea_talk {
    takt_idea_scene scene;
    takt_buffer starts; /* the session's position before each step so far */
    bool has_begun, has_ended;
    uint64_t reported; /* the position at which a tag was last reported */
} takt_idea_talk;

/* `request` is NULL for what was no JSON. Only the request to end gets no reply. */
json_t *takt_idea_answer(takt_idea_talk *talk, const json_t *request);
void takt_idea_talk_free(takt_idea_talk *talk);

#endif
