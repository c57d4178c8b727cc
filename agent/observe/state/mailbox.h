/* What a real mailbox holds, read by its fields.
 *
 * Threads: any that the JVM knows. Memory: objects come as local references. */
#ifndef TAKT_AGENT_OBSERVE_STATE_MAILBOX_H
#define TAKT_AGENT_OBSERVE_STATE_MAILBOX_H

#include "agent/observe/state/actor_state.h"

/* The Mailbox of a cell. A cell that has not started stands in for its own. */
jobject takt_mailbox_of(JNIEnv *jni, jobject cell);

/* In the order of delivery, but for a priority mailbox's after the first. */
void takt_mailbox_walk(JNIEnv *jni, jobject mailbox, takt_letter_visitor *visit, void *context);

bool takt_mailbox_is_suspended(JNIEnv *jni, jobject mailbox);

/* The system message that is due first, or NULL. */
jobject takt_mailbox_first_system(JNIEnv *jni, jobject mailbox);

/* What running the mailbox would deliver first; NULL if nothing. A queue of an unknown class gives
 * the mailbox itself. */
jobject takt_mailbox_next(JNIEnv *jni, jobject mailbox);
/* Whether there is such a one, for the mailbox of a takt_job. */
bool takt_mailbox_job_has_mail(void *job);

/* What an Envelope holds; anything else is its own message. */
jobject takt_message_in(JNIEnv *jni, jobject envelope);

#endif
