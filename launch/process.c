#include "launch/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/os.h"
#include "ipc/verdict.h"

enum {
    NOT_STARTED = 127
};

static sigset_t watched_signals(void) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGCHLD};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < TAKT_COUNT(SIGNALS); i++)
        sigaddset(&set, SIGNALS[i]);
    return set;
}

/* Reports through `failure`, which a successful exec closes, why the command did not start. */
static _Noreturn void become(const takt_process *process, char *const *command,
                             char *const *settings, int failure) {
    /* SIGKILL cannot be passed on, so the kernel does it. */
    takt_die_with_parent();
    sigprocmask(SIG_SETMASK, &process->mask_before, NULL);
    while (*settings && putenv(*settings) == 0)
        settings++;
    if (!*settings)
        execvp(command[0], command);
    int cause = errno;
    _exit(write(failure, &cause, sizeof cause) > 0 ? NOT_STARTED : EXIT_FAILURE);
}

takt_error takt_process_start(takt_process *process, char *const *command, char *const *settings) {
    *process = (takt_process){0};
    sigset_t watched = watched_signals();
    sigprocmask(SIG_BLOCK, &watched, &process->mask_before);
    signal(SIGCHLD, SIG_DFL);
    takt_adopt_orphans();

    int failure[2];
    if (pipe2(failure, O_CLOEXEC) != 0)
        return takt_error_system(errno, "cannot run %s", command[0]);
    process->pid = fork();
    if (process->pid == 0)
        become(process, command, settings, failure[1]);
    int cause = process->pid < 0 ? errno : 0;
    close(failure[1]);
    if (process->pid > 0 && read(failure[0], &cause, sizeof cause) > 0)
        waitpid(process->pid, NULL, 0);
    close(failure[0]);
    return cause ? takt_error_system(cause, "cannot run %s", command[0]) : TAKT_OK;
}

static void pass_on_a_signal(takt_process *process, pid_t pid) {
    sigset_t watched = watched_signals();
    siginfo_t info;
    int number = sigwaitinfo(&watched, &info);
    if (number < 0 || number == SIGCHLD)
        return;
    if (number == SIGINT || number == SIGTERM || number == SIGHUP)
        process->last_signal = number;
    /* A terminal sends its keys' signals to the whole group, so the command already has them. */
    if (!takt_signal_is_from_terminal(&info) || number == SIGHUP)
        kill(pid, number);
}

static int wait_for(takt_process *process, pid_t pid) {
    for (;;) {
        int status = 0;
        pid_t ended = waitpid(-1, &status, WNOHANG);
        if (ended == pid)
            return WIFSIGNALED(status) ? TAKT_EXIT_SIGNALLED + WTERMSIG(status)
                                       : WEXITSTATUS(status);
        if (ended < 0 && errno != EINTR)
            return NOT_STARTED;
        if (ended == 0)
            pass_on_a_signal(process, pid);
    }
}

int takt_process_wait(takt_process *process) {
    int status = wait_for(process, process->pid);
    /* A signal to the whole group may have ended the command before takt looked at its own. */
    sigset_t pending;
    sigpending(&pending);
    if (sigismember(&pending, SIGINT))
        process->last_signal = SIGINT;
    else if (sigismember(&pending, SIGTERM))
        process->last_signal = SIGTERM;
    return status;
}

bool takt_process_is_orphan(pid_t pid) {
    return pid > 0 && waitpid(pid, NULL, WNOHANG) == 0;
}

void takt_process_end_orphan(takt_process *process, pid_t pid) {
    if (!process->last_signal || !takt_process_is_orphan(pid))
        return;
    /* A shell starts its background jobs deaf to SIGINT, and this wait must end. */
    kill(pid, process->last_signal == SIGINT ? SIGTERM : process->last_signal);
    wait_for(process, pid);
}

void takt_process_release(takt_process *process) {
    /* What is still pending was meant for the command, and must not cut takt's last words short. */
    sigset_t watched = watched_signals();
    while (sigtimedwait(&watched, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &process->mask_before, NULL);
}
