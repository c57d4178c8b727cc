/* An actor's behaviour, fields and stash, read from its cell.
 *
 * Threads: any that the JVM knows. While the actor runs on another, the result is a mixture. */
#ifndef TAKT_AGENT_OBSERVE_STATE_ACTOR_STATE_H
#define TAKT_AGENT_OBSERVE_STATE_ACTOR_STATE_H

#include "agent/observe/state/shape.h"

enum {
    TAKT_LONGEST_STATE = 64 * 1024 /* bytes, roughly */
};

/* Appends the text of a TAKT_DETAIL_STATE. With `may_call`, an actor that offers its own view is
 * asked for it, which is the only way that this runs the program's code. Returns whether the
 * actor has an instance, which it lacks before it starts and once it has stopped. */
bool takt_actor_state_render(takt_thread *thread, takt_buffer *text, jobject cell, bool may_call);

/* `envelope` is an Envelope, a system message, or in a typed actor's stash the message itself. */
typedef bool takt_letter_visitor(void *context, jobject envelope);

void takt_actor_stash_walk(JNIEnv *jni, jobject cell, takt_letter_visitor *visit, void *context);

#endif
