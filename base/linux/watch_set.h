/* A descriptor that is readable while any of those in its set is. Close it as any descriptor. */
#ifndef TAKT_BASE_LINUX_WATCH_SET_H
#define TAKT_BASE_LINUX_WATCH_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/epoll.h>

/* -1 and errno if it cannot be made. */
static inline int takt_watch_set_new(void) {
    return epoll_create1(EPOLL_CLOEXEC);
}

static inline bool takt_watch_set_add(int set, int descriptor) {
    return epoll_ctl(set, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){.events = EPOLLIN}) == 0;
}

static inline void takt_watch_set_remove(int set, int descriptor) {
    epoll_ctl(set, EPOLL_CTL_DEL, descriptor, NULL);
}

#endif
