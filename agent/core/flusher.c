#include "agent/core/flusher.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

#include "base/background.h"

struct takt_flusher {
    void (*flush)(void *context);
    void *context;
    sem_t stop;
    pthread_t thread;
};

static void *flush_each_second(void *argument) {
    takt_flusher *flusher = argument;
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

    int result =
        takt_background_start(&flusher->thread, "takt-flusher", flush_each_second, flusher);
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
