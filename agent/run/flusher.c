#include "agent/run/flusher.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

struct takt_flusher {
    void (*flush)(void *context);
    void *context;
    sem_t stop;
    pthread_t thread;
};

static void *flush_each_second(void *argument) {
    takt_flusher *flusher = argument;
    pthread_setname_np(pthread_self(), "takt-flusher");
    for (;;) {
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec++;
        if (sem_timedwait(&flusher->stop, &deadline) == 0)
            return NULL;
        flusher->flush(flusher->context);
    }
}

takt_error takt_flusher_new(void (*flush)(void *context), void *context, takt_flusher **out) {
    takt_flusher *flusher = *out = calloc(1, sizeof *flusher);
    if (!flusher)
        return takt_error_no_memory();
    flusher->flush = flush;
    flusher->context = context;
    sem_init(&flusher->stop, 0, 0);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int result = pthread_create(&flusher->thread, NULL, flush_each_second, flusher);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (result == 0)
        return TAKT_OK;
    free(flusher);
    *out = NULL;
    return takt_error_system(result, "cannot start the thread that flushes the trace");
}

void takt_flusher_free(takt_flusher *flusher) {
    /* A flush that ends the run is about to end the process. */
    if (!flusher || pthread_equal(flusher->thread, pthread_self()))
        return;
    sem_post(&flusher->stop);
    pthread_join(flusher->thread, NULL);
    sem_destroy(&flusher->stop);
    free(flusher);
}
