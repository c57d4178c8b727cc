/* What iDEA's viewer has been told, and the events that it is still owed.
 *
 * That viewer stops for good at an event that contradicts its own picture, and reads at most 8,000
 * bytes of a reply. So events wait in a queue, and each is checked against the picture as it
 * leaves.
 *
 * Threads: as the session. Memory: set `cast`, zero the rest, and end with _free. Actors are the
 * cast's numbers. */
#ifndef TAKT_DEBUGGER_WEB_IDEA_SCENE_H
#define TAKT_DEBUGGER_WEB_IDEA_SCENE_H

#include "debugger/web/cast.h"

typedef enum takt_idea_kind {
    TAKT_IDEA_CREATED,
    TAKT_IDEA_DESTROYED,
    TAKT_IDEA_SENT,
    TAKT_IDEA_RECEIVED,
    TAKT_IDEA_DROPPED,
    TAKT_IDEA_LOG,
} takt_idea_kind;

typedef enum takt_idea_level {
    TAKT_IDEA_INFO = 1,
    TAKT_IDEA_WARNING = 2,
    TAKT_IDEA_ERROR = 3,
} takt_idea_level;

typedef struct takt_idea_event {
    takt_idea_kind kind;
    uint32_t actor, sender;
    takt_idea_level level;
    bool is_quiet; /* whether or not an actor is muted */
    const char *text;
} takt_idea_event;

typedef struct takt_idea_actor {
    uint32_t name;
    uint32_t letters;
    uint64_t drawn_in; /* the number of the reply that created it, or 0 if it is not alive */
    bool is_watched, is_muted, is_tagged;
} takt_idea_actor;

typedef struct takt_idea_scene {
    takt_cast *cast;
    takt_buffer actors; /* of takt_idea_actor */
    takt_text_numbering names;
    takt_buffer queue;
    size_t handed_out;
    takt_arena texts;
    uint64_t replies;
} takt_idea_scene;

void takt_idea_scene_free(takt_idea_scene *scene);

/* NULL for what the viewer is not shown. */
takt_idea_actor *takt_idea_actor_at(takt_idea_scene *scene, uint32_t actor);
/* Unique, and in ASCII. */
const char *takt_idea_name(takt_idea_scene *scene, uint32_t actor);
/* 0 if no actor that is alive has the name. */
uint32_t takt_idea_find(takt_idea_scene *scene, const char *name);

/* The text is copied. */
void takt_idea_queue(takt_idea_scene *scene, takt_idea_event event);
bool takt_idea_owes(const takt_idea_scene *scene);
/* Forgets the queue and empties the mailboxes, as a rewind does. */
void takt_idea_rewind(takt_idea_scene *scene);

/* The events of one reply: as many as fit in `room` bytes. */
json_t *takt_idea_hand_out(takt_idea_scene *scene, size_t room, bool is_rewind);

/* A string of at most `most` letters, with `?` for what is not ASCII. */
json_t *takt_idea_text(const char *text, size_t most);

#endif
