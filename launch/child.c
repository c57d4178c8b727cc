#include "launch/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os.h"
#include "ipc/warm_channel.h"

enum {
    NOT_STARTED = 127,
    OURS = 0,
    THEIRS = 1,
};

typedef struct wiring {
    int output[2], errors[2], channel[2];
    int failure[2]; /* says why the command did not start; a successful exec closes it */
} wiring;

static bool connect_streams(const wiring *wires) {
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 ||
        dup2(wires->output[THEIRS], STDOUT_FILENO) < 0 ||
        dup2(wires->errors[THEIRS], STDERR_FILENO) < 0)
        return false;
    if (nothing > STDERR_FILENO)
        close(nothing);
    if (wires->channel[THEIRS] < 0)
        return true;
    char number[16];
    snprintf(number, sizeof number, "%d", wires->channel[THEIRS]);
    return fcntl(wires->channel[THEIRS], F_SETFD, 0) == 0 &&
           setenv(TAKT_WARM_CHANNEL_VARIABLE, number, 1) == 0;
}

static _Noreturn void become(char *const *command, char *for_jvm, char *for_agent,
                             const wiring *wires) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    takt_die_with_parent();
    if (setpgid(0, 0) == 0 && connect_streams(wires) && putenv(for_jvm) == 0 &&
        putenv(for_agent) == 0)
        execvp(command[0], command);
    int cause = errno;
    _exit(write(wires->failure[THEIRS], &cause, sizeof cause) > 0 ? NOT_STARTED : EXIT_FAILURE);
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

/* Closes the child's end, and returns takt's. */
static int keep_our_end(const int ends[2]) {
    close_if_open(ends[THEIRS]);
    if (ends[OURS] >= 0)
        fcntl(ends[OURS], F_SETFL, O_NONBLOCK);
    return ends[OURS];
}

/* Returns 0 or an errno value. */
static int spawn(takt_child *child, const takt_child_plan *plan, char *for_jvm) {
    wiring wires = {{-1, -1}, {-1, -1}, {-1, -1}, {-1, -1}};
    bool is_wired =
        pipe2(wires.output, O_CLOEXEC) == 0 && pipe2(wires.errors, O_CLOEXEC) == 0 &&
        pipe2(wires.failure, O_CLOEXEC) == 0 &&
        (!plan->is_warm || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, wires.channel) == 0);
    pid_t pid = is_wired ? fork() : -1;
    if (pid == 0)
        become(child->adapted.command, for_jvm, (char *)child->verdict_setting.data, &wires);
    int cause = pid < 0 ? errno : 0;
    child->pid = pid < 0 ? 0 : pid;
    child->output = keep_our_end(wires.output);
    child->errors = keep_our_end(wires.errors);
    child->channel = keep_our_end(wires.channel);
    close_if_open(wires.failure[THEIRS]);
    if (pid > 0 && read(wires.failure[OURS], &cause, sizeof cause) <= 0)
        cause = 0;
    close_if_open(wires.failure[OURS]);
    return cause;
}

/* A warm JVM's is emptied after each run, which on a disk costs a tenth of a short run. */
static takt_error create_verdict_file(takt_child *child, bool is_warm) {
    if (!is_warm)
        return takt_verdict_file_create(&child->verdict_setting, &child->verdict_file);
    takt_buffer_append_text(&child->verdict_setting, TAKT_VERDICT_VARIABLE "=");
    child->verdicts = takt_memory_file_new(&child->verdict_setting);
    if (child->verdicts < 0)
        return takt_error_system(errno, "cannot create a file in memory");
    if (!*takt_buffer_text(&child->verdict_setting))
        return takt_error_no_memory();
    child->verdict_file = (char *)child->verdict_setting.data + sizeof TAKT_VERDICT_VARIABLE;
    return TAKT_OK;
}

takt_error takt_child_start(takt_child *child, const takt_child_plan *plan) {
    *child = (takt_child){.output = -1, .errors = -1, .channel = -1, .verdicts = -1};
    signal(SIGCHLD, SIG_DFL);
    takt_adopt_orphans();
    takt_buffer for_jvm = {0};
    takt_error error = takt_adapt(&child->adapted, plan->command, plan->agent);
    if (!error)
        error = takt_jvm_setting(child->adapted.agent, plan->options,
                                 plan->jvm_flags ? plan->jvm_flags : "", &for_jvm);
    if (!error)
        error = create_verdict_file(child, plan->is_warm);
    int cause = error ? 0 : spawn(child, plan, (char *)for_jvm.data);
    if (cause)
        error = takt_error_system(cause, "cannot run %s", plan->command[0]);
    takt_buffer_free(&for_jvm);
    if (error)
        takt_child_stop(child);
    return error;
}

/* The leader is not reaped before the kill, so its number cannot have passed to another group. */
static void end_group(takt_child *child) {
    kill(-child->pid, SIGKILL);
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    while (waitpid(-child->pid, NULL, 0) > 0 || errno == EINTR)
        continue;
    child->status =
        WIFSIGNALED(status) ? TAKT_EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    child->has_ended = true;
}

bool takt_child_has_ended(takt_child *child) {
    siginfo_t info = {0};
    if (child->pid && !child->has_ended &&
        waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid)
        end_group(child);
    return child->has_ended;
}

takt_error takt_child_collect(takt_child *child, takt_launch_result *result) {
    *result = (takt_launch_result){.command_status = child->status};
    takt_error error = takt_verdicts_read(child->verdict_file, &result->arena, &result->verdicts,
                                          &result->verdict_count);
    if (!error && truncate(child->verdict_file, 0) != 0)
        error = takt_error_system(errno, "cannot write %s", child->verdict_file);
    return error;
}

void takt_child_stop(takt_child *child) {
    if (child->pid && !child->has_ended)
        end_group(child);
    if (child->verdict_file) {
        if (child->verdicts < 0)
            unlink(child->verdict_file);
        close_if_open(child->verdicts);
        close_if_open(child->output);
        close_if_open(child->errors);
        close_if_open(child->channel);
    }
    takt_buffer_free(&child->verdict_setting);
    takt_adaptation_free(&child->adapted);
    *child = (takt_child){0};
}
