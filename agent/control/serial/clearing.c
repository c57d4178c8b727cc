#include "agent/control/serial/clearing.h"

#include <utlist.h>

#include "agent/control/serial/threads.h"
#include "agent/core/threads.h"

#define PATIENCE_NS (10 * TAKT_NS_PER_SECOND)

/* Whether the runner goes on by itself, or keeps something that a later run could need. */
static bool is_astir(const takt_runner *runner) {
    bool runs_on = runner->serial->running == runner && !runner->thread->stays;
    return runs_on || runner->wait == TAKT_WAIT_INPUT || runner->wait == TAKT_WAIT_STALLED ||
           runner->thread->initialising;
}

static void leave_behind(takt_runner *runner, takt_remains *remains) {
    remains->are_astir |= is_astir(runner);
    remains->threads++;
    runner->thread->stays = true;
}

static void send_away(takt_runner *runner, JNIEnv *jni) {
    if (runner->role == TAKT_RUNNER_CARRIER) {
        takt_runner_detach(runner, jni);
        runner->is_dismissed = true;
    }
    sem_post(&runner->baton);
}

static void clear_runner(takt_runner *runner, JNIEnv *jni, takt_remains *remains) {
    bool is_plain = runner->role == TAKT_RUNNER_THREAD;
    if (is_plain && !runner->has_arrived) {
        /* It will find no run to wait in, and may have come and gone. */
        remains->are_astir = true;
    } else if (runner->thread && !runner->is_dismissed &&
               (is_plain || runner->is_busy || runner->thread->stays)) {
        runner->serial->helpers -= runner->role == TAKT_RUNNER_CONDUCTOR;
        leave_behind(runner, remains);
    } else if (!is_plain && !runner->is_dismissed) {
        send_away(runner, jni);
    }
}

bool takt_serial_clear(takt_serial *serial, JNIEnv *jni, takt_remains *remains) {
    takt_acquire(&serial->lock);
    remains->are_astir |= serial->outsiders > 0 || serial->is_ended_by_watchdog;
    takt_runner *runner;
    DL_FOREACH(serial->runners, runner) {
        clear_runner(runner, jni, remains);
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
