/* A descriptor that is readable from the time that it is rung until it is silenced.
 *
 * Threads: any, and a signal handler may ring it. Close it as any descriptor. */
#ifndef TAKT_BASE_LINUX_BELL_H
#define TAKT_BASE_LINUX_BELL_H

#include <stdbool.h>
#include <sys/eventfd.h>

/* -1 and errno if it cannot be made. */
static inline int takt_bell_new(void) {
    return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

static inline bool takt_bell_ring(int bell) {
    return eventfd_write(bell, 1) == 0;
}

/* Returns whether it was ringing. */
static inline bool takt_bell_silence(int bell) {
    eventfd_t rings;
    return eventfd_read(bell, &rings) == 0;
}

#endif
