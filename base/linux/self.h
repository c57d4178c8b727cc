/* What POSIX does not say about the calling process. */
#ifndef TAKT_BASE_LINUX_SELF_H
#define TAKT_BASE_LINUX_SELF_H

#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>

/* A link to the executable, and a format that makes the path of an open descriptor. */
#define TAKT_OWN_EXECUTABLE "/proc/self/exe"
#define TAKT_DESCRIPTOR_PATH "/proc/self/fd/%d"

/* 0 if it is unknown. */
static inline unsigned takt_usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 0;
}

/* For a child, before exec: it is killed when the thread that forked it ends. */
static inline void takt_die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Descendants whose parent ends become the caller's children, so it can wait for them. */
static inline void takt_adopt_orphans(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

#endif
