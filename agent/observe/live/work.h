/* Lists what waits for its turn, as the live channel's Work.
 *
 * Threads: one that the JVM knows, holding the lock of `serial`, unless that is NULL.
 * Memory: a zeroed list with its `jni` set is empty, and owns what it holds until _free. */
#ifndef TAKT_AGENT_OBSERVE_LIVE_WORK_H
#define TAKT_AGENT_OBSERVE_LIVE_WORK_H

#include "agent/control/serial/serial.h"
#include "ipc/live.pb-c.h"

enum {
    TAKT_LONGEST_LIST = 10000
};

typedef struct takt_work_list {
    JNIEnv *jni;
    bool omits_contents;
    takt_buffer items; /* of pointers to Takt__Live__Work */
    uint64_t more;     /* that had no room */
    takt_arena arena;
} takt_work_list;

void takt_work_list_free(takt_work_list *list);

static inline size_t takt_work_count(const takt_work_list *list) {
    return list->items.size / sizeof(void *);
}

static inline Takt__Live__Work *takt_work_at(const takt_work_list *list, size_t index) {
    return ((Takt__Live__Work **)list->items.data)[index];
}

void takt_work_add_turn(takt_work_list *list, const takt_step *turn);

/* What an actor's mailbox will deliver when it runs. Adds nothing if that is nothing. */
void takt_work_add_next_mail(takt_work_list *list, takt_id actor, jobject mailbox);

/* The actor's messages in their order, and its stash. False if there is no such actor. */
bool takt_work_add_mailbox(takt_work_list *list, const takt_serial *serial, takt_id actor);

/* Whether the actor could handle a message now. */
bool takt_work_is_open(JNIEnv *jni, const takt_serial *serial, takt_id actor);

/* All that could go next and is not listed yet; of one sender's messages to one actor, the first.
 */
void takt_work_add_ready(takt_work_list *list, const takt_serial *serial);

#endif
