#include "agent/control/serial/rearrange.h"

#include <string.h>

#include "agent/control/serial/pools.h"
#include "agent/core/stamp.h"
#include "agent/hooks/akka/names/names.h"
#include "agent/jvm/java.h"
#include "agent/jvm/names.h"
#include "base/packages.h"

typedef struct mailbox_calls {
    jmethodID dequeue, enqueue;
} mailbox_calls;

static mailbox_calls find_calls(JNIEnv *jni, jobject mailbox) {
    jclass type = (*jni)->GetObjectClass(jni, mailbox);
    const char *name = takt_name_text(takt_name_of_class(jni, type));
    bool is_akka = takt_name_is_in(name, TAKT_PACKAGES_AKKA);
    mailbox_calls calls = {.dequeue = (*jni)->GetMethodID(jni, type, TAKT_AKKA_DEQUEUE(is_akka))};
    if (calls.dequeue)
        calls.enqueue = (*jni)->GetMethodID(jni, type, TAKT_AKKA_ENQUEUE(is_akka));
    (*jni)->DeleteLocalRef(jni, type);
    return takt_java_threw(jni) ? (mailbox_calls){0} : calls;
}

/* The receiver matters only to a queue that is full. Consumes the envelope. */
static bool put_back(JNIEnv *jni, jobject mailbox, mailbox_calls calls, jobject envelope) {
    (*jni)->CallVoidMethod(jni, mailbox, calls.enqueue, NULL, envelope);
    bool is_back = !takt_java_threw(jni);
    (*jni)->DeleteGlobalRef(jni, envelope);
    return is_back;
}

/* Takes every message out, and puts them back. Returns whether the step's was among them. */
static bool rearrange(JNIEnv *jni, jobject mailbox, const takt_step *step) {
    mailbox_calls calls = find_calls(jni, mailbox);
    takt_buffer others = {0};
    jobject chosen = NULL;
    while (calls.enqueue) {
        jobject envelope = (*jni)->CallObjectMethod(jni, mailbox, calls.dequeue);
        if (takt_java_threw(jni) || !envelope)
            break;
        takt_cause cause = takt_stamp_read(jni, envelope);
        jobject kept = (*jni)->NewGlobalRef(jni, envelope);
        (*jni)->DeleteLocalRef(jni, envelope);
        if (!chosen && cause.sender == step->sender && cause.ordinal == step->ordinal)
            chosen = kept;
        else
            takt_buffer_append(&others, &kept, sizeof(jobject));
    }
    bool is_done = chosen && !others.failed;
    if (chosen && step->kind == TAKT_STEP_PROMOTE)
        is_done &= put_back(jni, mailbox, calls, chosen);
    else
        (*jni)->DeleteGlobalRef(jni, chosen);
    for (size_t i = 0; i < others.size / sizeof(jobject); i++)
        is_done &= put_back(jni, mailbox, calls, ((jobject *)others.data)[i]);
    takt_buffer_free(&others);
    return is_done;
}

void takt_mailbox_rearrange(takt_managed_thread *scheduler_thread) {
    takt_serial *serial = scheduler_thread->serial;
    const takt_job *job = serial->order.job;
    takt_step step = *serial->order.expected;
    scheduler_thread->delivering++;
    takt_serial_leave(serial);
    bool is_done = rearrange(scheduler_thread->thread->jni, job->work, &step);
    takt_acquire(&serial->lock);
    scheduler_thread->delivering--;
    if (!is_done)
        takt_run_uncontrolled(serial->run, "delivery",
                              "a message that a debugger chose could not be moved in its mailbox");
}
