/* The monotonic clock, which System.nanoTime reads too. Threads: any. */
#ifndef TAKT_BASE_REAL_TIME_H
#define TAKT_BASE_REAL_TIME_H

#include <pthread.h>
#include <stdint.h>
#include <time.h>

#define TAKT_NS_PER_MS UINT64_C(1000000)
#define TAKT_NS_PER_SECOND UINT64_C(1000000000)

static inline uint64_t takt_real_time_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * TAKT_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* A deadline for a condition that takt_real_time_condition_init has made. */
static inline struct timespec takt_real_time_after(uint64_t span_ns) {
    uint64_t deadline = takt_real_time_ns() + span_ns;
    return (struct timespec){.tv_sec = (time_t)(deadline / TAKT_NS_PER_SECOND),
                             .tv_nsec = (long)(deadline % TAKT_NS_PER_SECOND)};
}

static inline void takt_real_time_condition_init(pthread_cond_t *condition) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

#endif
