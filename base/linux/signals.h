/* What POSIX does not say about signals. */
#ifndef TAKT_BASE_LINUX_SIGNALS_H
#define TAKT_BASE_LINUX_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* A descriptor that is readable while one of these blocked signals is pending; or -1 and errno. */
static inline int takt_signal_source_new(const sigset_t *signals) {
    return signalfd(-1, signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* The number of a pending signal, or 0. */
static inline int takt_signal_source_take(int source) {
    struct signalfd_siginfo info;
    return read(source, &info, sizeof info) == sizeof info ? (int)info.ssi_signo : 0;
}

static inline bool takt_signal_is_from_terminal(const siginfo_t *info) {
    return info->si_code == SI_KERNEL;
}

#endif
