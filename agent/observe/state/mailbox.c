#include "agent/observe/state/mailbox.h"

#include <string.h>

#include "agent/control/serial/pools.h"
#include "agent/hooks/akka/names/names.h"
#include "agent/jvm/jvm.h"
#include "agent/observe/state/collections.h"

enum {
    SCHEDULED = 2, /* any other bit of a mailbox's status means closed or suspended */
    MOST_SYSTEM_MESSAGES = 1 << 20,
};

static bool is_library_class(JNIEnv *jni, jobject object, const char *label) {
    const takt_shape *shape = object ? takt_shape_of(jni, object) : NULL;
    return shape && shape->group == TAKT_GROUP_LIBRARY && strcmp(shape->label, label) == 0;
}

jobject takt_mailbox_of(JNIEnv *jni, jobject cell) {
    return is_library_class(jni, cell, TAKT_AKKA_UNSTARTED_CELL)
               ? (*jni)->NewLocalRef(jni, cell)
               : takt_object_at(jni, cell, TAKT_AKKA_CELL_MAILBOX);
}

jobject takt_message_in(JNIEnv *jni, jobject envelope) {
    return is_library_class(jni, envelope, TAKT_AKKA_ENVELOPE)
               ? takt_object_at(jni, envelope, TAKT_AKKA_ENVELOPE_MESSAGE)
               : (*jni)->NewLocalRef(jni, envelope);
}

typedef struct queue_walk {
    JNIEnv *jni;
    takt_letter_visitor *visit;
    void *context;
} queue_walk;

static bool visit_element(void *context, takt_value key, takt_value value) {
    (void)key;
    const queue_walk *walk = context;
    /* A stable priority queue numbers its elements. */
    jobject inner = takt_object_at(walk->jni, value.as.l, TAKT_AKKA_QUEUED_ELEMENT);
    bool goes_on = !value.as.l || walk->visit(walk->context, inner ? inner : value.as.l);
    (*walk->jni)->DeleteLocalRef(walk->jni, inner);
    return goes_on;
}

/* The program's own kind of queue usually keeps one of the JDK's. NULL if none is known. */
static jobject queue_of(JNIEnv *jni, jobject mailbox) {
    bool is_unstarted = is_library_class(jni, mailbox, TAKT_AKKA_UNSTARTED_CELL);
    jobject queue = takt_object_at(
        jni, mailbox, is_unstarted ? TAKT_AKKA_UNSTARTED_QUEUE : TAKT_AKKA_MAILBOX_QUEUE);
    const takt_shape *shape = queue ? takt_shape_of(jni, queue) : NULL;
    if (!shape || shape->collection)
        return queue;
    jobject inner = NULL;
    for (size_t i = 0; i < shape->field_count && !inner; i++) {
        takt_value value = takt_field_read(jni, queue, &shape->fields[i]);
        if (value.type == 'L' && value.as.l && takt_shape_of(jni, value.as.l)->collection)
            inner = value.as.l;
        else
            takt_value_release(jni, value);
    }
    (*jni)->DeleteLocalRef(jni, queue);
    return inner;
}

static bool walk_queue(JNIEnv *jni, jobject mailbox, takt_letter_visitor *visit, void *context) {
    jobject queue = queue_of(jni, mailbox);
    if (queue)
        takt_collection_walk(jni, queue, visit_element, &(queue_walk){jni, visit, context});
    (*jni)->DeleteLocalRef(jni, queue);
    return queue != NULL;
}

void takt_mailbox_walk(JNIEnv *jni, jobject mailbox, takt_letter_visitor *visit, void *context) {
    walk_queue(jni, mailbox, visit, context);
}

bool takt_mailbox_is_suspended(JNIEnv *jni, jobject mailbox) {
    return (takt_number_at(jni, mailbox, TAKT_AKKA_MAILBOX_STATUS) & ~SCHEDULED) != 0;
}

/* They are linked from the latest. */
jobject takt_mailbox_first_system(JNIEnv *jni, jobject mailbox) {
    jobject message = takt_object_at(jni, mailbox, TAKT_AKKA_MAILBOX_SYSTEM_QUEUE);
    if (is_library_class(jni, message, TAKT_AKKA_NO_SYSTEM_MESSAGE)) {
        (*jni)->DeleteLocalRef(jni, message);
        return NULL;
    }
    jobject earlier;
    for (int i = 0; i < MOST_SYSTEM_MESSAGES &&
                    (earlier = takt_object_at(jni, message, TAKT_AKKA_NEXT_SYSTEM_MESSAGE));
         i++) {
        (*jni)->DeleteLocalRef(jni, message);
        message = earlier;
    }
    return message;
}

typedef struct first_letter {
    JNIEnv *jni;
    jobject kept; /* a global reference, since the walk ends its local ones */
} first_letter;

static bool keep_first(void *context, jobject envelope) {
    first_letter *first = context;
    first->kept = (*first->jni)->NewGlobalRef(first->jni, envelope);
    return false;
}

jobject takt_mailbox_next(JNIEnv *jni, jobject mailbox) {
    jobject system = takt_mailbox_first_system(jni, mailbox);
    if (system || takt_mailbox_is_suspended(jni, mailbox))
        return system;
    first_letter first = {jni, NULL};
    bool is_known = walk_queue(jni, mailbox, keep_first, &first);
    jobject next = (*jni)->NewLocalRef(jni, is_known ? first.kept : mailbox);
    (*jni)->DeleteGlobalRef(jni, first.kept);
    return next;
}

bool takt_mailbox_job_has_mail(void *job) {
    JNIEnv *jni = takt_jvm_jni();
    jobject next = takt_mailbox_next(jni, ((takt_job *)job)->work);
    (*jni)->DeleteLocalRef(jni, next);
    return next != NULL;
}
