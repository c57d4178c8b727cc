#include "ipc/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

#include "base/background.h"
#include "base/lock.h"
#include "base/real_time.h"
#include "ipc/block.h"

#define PATIENCE_NS (5 * TAKT_NS_PER_SECOND)

typedef struct piece {
    struct piece *prev, *next;
    size_t size;
    uint8_t bytes[];
} piece;

struct takt_spool {
    int descriptor;
    pthread_t thread;
    takt_lock lock; /* guards the rest */
    pthread_cond_t changed;
    piece *pieces;
    size_t waiting; /* bytes */
    int failure;
    bool is_writing;
    bool is_closing;
    bool is_orphan;
};

static void destroy(takt_spool *spool) {
    piece *each, *following;
    DL_FOREACH_SAFE(spool->pieces, each, following) {
        free(each);
    }
    close(spool->descriptor);
    pthread_cond_destroy(&spool->changed);
    free(spool);
}

static void write_first(takt_spool *spool) {
    piece *first = spool->pieces;
    DL_DELETE(spool->pieces, first);
    spool->is_writing = true;
    takt_release(&spool->lock);
    int failure = takt_write_all(spool->descriptor, first->bytes, first->size) ? 0 : errno;
    takt_acquire(&spool->lock);
    spool->is_writing = false;
    spool->waiting -= first->size;
    if (failure)
        spool->failure = failure;
    free(first);
    pthread_cond_broadcast(&spool->changed);
}

static void *keep_writing(void *argument) {
    takt_spool *spool = argument;
    takt_acquire(&spool->lock);
    while (!spool->is_closing) {
        if (spool->pieces && !spool->failure)
            write_first(spool);
        else
            pthread_cond_wait(&spool->changed, &spool->lock.mutex);
    }
    bool is_orphan = spool->is_orphan;
    takt_release(&spool->lock);
    if (is_orphan)
        destroy(spool);
    return NULL;
}

takt_spool *takt_spool_new(int descriptor) {
    takt_spool *spool = calloc(1, sizeof *spool);
    if (!spool)
        return NULL;
    spool->lock = (takt_lock)TAKT_LOCK(SPOOL);
    takt_real_time_condition_init(&spool->changed);
    spool->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (spool->descriptor >= 0 &&
        takt_background_start(&spool->thread, "takt-spool", keep_writing, spool) == 0)
        return spool;
    destroy(spool);
    return NULL;
}

int takt_spool_add(takt_spool *spool, const void *data, size_t size, size_t most_waiting) {
    piece *fresh = malloc(sizeof *fresh + size);
    if (!fresh)
        return ENOMEM;
    fresh->size = size;
    memcpy(fresh->bytes, data, size);
    takt_acquire(&spool->lock);
    int failure = spool->failure ? spool->failure : spool->waiting > most_waiting ? ENOBUFS : 0;
    if (failure) {
        free(fresh);
    } else {
        DL_APPEND(spool->pieces, fresh);
        spool->waiting += size;
        pthread_cond_broadcast(&spool->changed);
    }
    takt_release(&spool->lock);
    return failure;
}

int takt_spool_drain(takt_spool *spool) {
    takt_acquire(&spool->lock);
    while (spool->waiting && !spool->failure) {
        struct timespec until = takt_real_time_after(PATIENCE_NS);
        size_t before = spool->waiting;
        if (pthread_cond_timedwait(&spool->changed, &spool->lock.mutex, &until) == ETIMEDOUT &&
            spool->waiting == before)
            spool->failure = ETIMEDOUT;
    }
    int failure = spool->failure;
    takt_release(&spool->lock);
    return failure;
}

void takt_spool_free(takt_spool *spool) {
    if (!spool)
        return;
    pthread_t thread = spool->thread;
    takt_acquire(&spool->lock);
    bool is_orphan = spool->is_orphan = spool->is_writing;
    spool->is_closing = true;
    pthread_cond_broadcast(&spool->changed);
    takt_release(&spool->lock);
    if (is_orphan) {
        pthread_detach(thread);
    } else {
        pthread_join(thread, NULL);
        destroy(spool);
    }
}
