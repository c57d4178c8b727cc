#include "agent/control/record/stripe.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "agent/control/order/order.h"

enum {
    PATIENCE_SECONDS = 5,
    SPINS = 200,
};

typedef struct access {
    uint64_t time_ns;
    const void *log; /* NULL if several have that time */
} access;

struct takt_stripe {
    alignas(64) pthread_mutex_t lock;
    access write, read;
    _Atomic(takt_stripe *) successor;
    atomic_uint_fast64_t monitor_ns;
};

struct takt_stripes {
    takt_stripe stripes[TAKT_STRIPES];
};

takt_stripes *takt_stripes_new(void) {
    takt_stripes *stripes = aligned_alloc(alignof(takt_stripes), sizeof *stripes);
    if (!stripes)
        return NULL;
    memset(stripes, 0, sizeof *stripes);
    for (size_t i = 0; i < TAKT_STRIPES; i++)
        stripes->stripes[i].lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    return stripes;
}

void takt_stripes_forget(takt_stripes *stripes) {
    for (takt_stripe *stripe = stripes->stripes; stripe < stripes->stripes + TAKT_STRIPES;
         stripe++) {
        stripe->write = stripe->read = (access){0};
        stripe->monitor_ns = 0;
    }
}

takt_stripe *takt_stripe_at(takt_stripes *stripes, uint32_t number) {
    return &stripes->stripes[number];
}

bool takt_stripe_acquire(takt_stripe *stripe) {
    for (int spin = 0; spin < SPINS; spin++) {
        if (pthread_mutex_trylock(&stripe->lock) == 0)
            return true;
    }
    /* A second at a time, so that a process that was suspended does not give up at once. */
    for (int waited = 0; waited < PATIENCE_SECONDS; waited++) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec++;
        if (pthread_mutex_timedlock(&stripe->lock, &until) == 0)
            return true;
    }
    return false;
}

void takt_stripe_release(takt_stripe *stripe) {
    pthread_mutex_unlock(&stripe->lock);
}

static uint64_t time_of_other(const access *last, const void *log) {
    return last->log == log ? 0 : last->time_ns;
}

uint64_t takt_stripe_conflict(const takt_stripe *stripe, const void *log, bool is_write) {
    uint64_t written = time_of_other(&stripe->write, log);
    uint64_t read = is_write ? time_of_other(&stripe->read, log) : 0;
    return written > read ? written : read;
}

void takt_stripe_touch(takt_stripe *stripe, const void *log, uint64_t time_ns, bool is_write) {
    access *last = is_write ? &stripe->write : &stripe->read;
    if (time_ns > last->time_ns)
        *last = (access){time_ns, log};
    else if (time_ns == last->time_ns && last->log != log)
        last->log = NULL;
}

bool takt_stripe_merge(takt_stripe *stripe, takt_stripe *successor) {
    if (!takt_stripe_acquire(stripe))
        return false;
    bool has_both = takt_stripe_acquire(successor);
    if (has_both) {
        takt_stripe_touch(successor, NULL, stripe->write.time_ns, true);
        takt_stripe_touch(successor, NULL, stripe->read.time_ns, false);
        stripe->successor = successor;
        takt_stripe_release(successor);
    }
    takt_stripe_release(stripe);
    return has_both;
}

takt_stripe *takt_stripe_successor(const takt_stripe *stripe) {
    return atomic_load_explicit(&stripe->successor, memory_order_acquire);
}

uint64_t takt_stripe_monitor_time(const takt_stripe *stripe) {
    return atomic_load_explicit(&stripe->monitor_ns, memory_order_relaxed);
}

void takt_stripe_touch_monitor(takt_stripe *stripe, uint64_t time_ns) {
    uint_fast64_t last = takt_stripe_monitor_time(stripe);
    while (last < time_ns && !atomic_compare_exchange_weak(&stripe->monitor_ns, &last, time_ns))
        continue;
}
