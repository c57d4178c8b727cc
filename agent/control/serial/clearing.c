#include "agent/control/serial/clearing.h"

#include <utlist.h>

#include "agent/control/serial/threads.h"
#include "agent/core/threads.h"

#define PATIENCE_NS (10 * TAKT_NS_PER_SECOND)

/* Whether the managed thread goes on by itself, or keeps something that a later run could need. */
static bool is_astir(const takt_managed_thread *managed) {
    bool runs_on = managed->serial->running == managed && !managed->thread->stays;
    return runs_on || managed->wait == TAKT_WAIT_INPUT || managed->wait == TAKT_WAIT_STALLED ||
           managed->thread->initialising;
}

static void leave_behind(takt_managed_thread *managed, takt_remains *remains) {
    remains->are_astir |= is_astir(managed);
    remains->threads++;
    managed->thread->stays = true;
}

static void send_away(takt_managed_thread *managed, JNIEnv *jni) {
    if (managed->role == TAKT_MANAGED_WORKER) {
        takt_managed_detach(managed, jni);
        managed->is_dismissed = true;
    }
    sem_post(&managed->baton);
}

static void clear_managed(takt_managed_thread *managed, JNIEnv *jni, takt_remains *remains) {
    bool is_plain = managed->role == TAKT_MANAGED_THREAD;
    if (is_plain && !managed->has_arrived) {
        /* It will find no run to wait in, and may have come and gone. */
        remains->are_astir = true;
    } else if (managed->thread && !managed->is_dismissed &&
               (is_plain || managed->is_busy || managed->thread->stays)) {
        managed->serial->helpers -= managed->role == TAKT_MANAGED_SCHEDULER_THREAD;
        leave_behind(managed, remains);
    } else if (!is_plain && !managed->is_dismissed) {
        send_away(managed, jni);
    }
}

bool takt_serial_clear(takt_serial *serial, JNIEnv *jni, takt_remains *remains) {
    takt_acquire(&serial->lock);
    remains->are_astir |= serial->outsiders > 0 || serial->is_ended_by_watchdog;
    takt_managed_thread *managed;
    DL_FOREACH(serial->managed_threads, managed) {
        clear_managed(managed, jni, remains);
    }
    takt_serial_announce(serial);
    pthread_cond_broadcast(&serial->changed);
    struct timespec limit = takt_real_time_after(PATIENCE_NS);
    while (serial->helpers && !remains->are_astir)
        remains->are_astir =
            pthread_cond_timedwait(&serial->changed, &serial->lock.mutex, &limit) != 0;
    takt_release(&serial->lock);
    if (!remains->are_astir)
        remains->are_astir = !takt_threads_await_departures(PATIENCE_NS);
    return !remains->threads && !remains->are_astir;
}
