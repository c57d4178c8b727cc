#include "doctor/probe.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/os.h"
#include "ipc/block.h"
#include "launch/launch.h"

TAKT_EMBED(probe_class, TAKT_PROBE_CLASS)

enum {
    PATIENCE_SECONDS = 120,
    NOT_STARTED = 127,
    MOST_READ = 1 << 20,
};

const char *takt_probe_path(takt_probe *probe, const char *name) {
    probe->path.size = 0;
    takt_buffer_printf(&probe->path, "%s/%s", takt_buffer_text(&probe->folder), name);
    return takt_buffer_text(&probe->path);
}

static int create(takt_probe *probe, const char *name) {
    return open(takt_probe_path(probe, name), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
}

takt_error takt_probe_init(takt_probe *probe, const takt_java_command *command) {
    *probe = (takt_probe){.command = command};
    takt_buffer_printf(&probe->folder, "%s/takt-XXXXXX", takt_temporary_folder());
    if (!*takt_buffer_text(&probe->folder) || !mkdtemp((char *)probe->folder.data)) {
        probe->folder.size = 0;
        return takt_error_system(errno, "cannot create a folder in %s", takt_temporary_folder());
    }
    int file = create(probe, "TaktProbe.class");
    bool is_written = file >= 0 && takt_write_all(file, probe_class().data, probe_class().size);
    takt_error error =
        is_written ? TAKT_OK
                   : takt_error_system(errno, "cannot write %s", takt_buffer_text(&probe->path));
    if (file >= 0)
        close(file);
    return error;
}

void takt_probe_free(takt_probe *probe) {
    DIR *folder = probe->folder.size ? opendir(takt_buffer_text(&probe->folder)) : NULL;
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));)
            unlinkat(dirfd(folder), entry->d_name, 0);
        closedir(folder);
        rmdir(takt_buffer_text(&probe->folder));
    }
    takt_buffer_free(&probe->folder);
    takt_buffer_free(&probe->path);
    takt_buffer_free(&probe->output);
    takt_buffer_free(&probe->errors);
}

static _Noreturn void become(char *const *words, char *setting, int output, int errors) {
    takt_die_with_parent();
    alarm(PATIENCE_SECONDS);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0 &&
        (!setting || putenv(setting) == 0))
        execvp(words[0], words);
    const char *cause = strerror(errno);
    takt_write_all(STDERR_FILENO, cause, strlen(cause));
    _exit(NOT_STARTED);
}

static void take_text(int file, takt_buffer *text) {
    text->size = 0;
    if (file < 0)
        return;
    off_t written = lseek(file, 0, SEEK_END);
    size_t size = written < 0 ? 0 : written < MOST_READ ? (size_t)written : MOST_READ;
    void *room = takt_buffer_extend(text, size);
    if (room && !takt_read_at(file, 0, room, size))
        text->size = 0;
    close(file);
}

static takt_error run_words(takt_probe *probe, char *const *words, char *setting) {
    int output = create(probe, "output");
    int errors = create(probe, "errors");
    signal(SIGCHLD, SIG_DFL);
    pid_t pid = output < 0 || errors < 0 ? -1 : fork();
    if (pid == 0)
        become(words, setting, output, errors);
    takt_error error = pid < 0 ? takt_error_system(errno, "cannot run %s", words[0]) : TAKT_OK;
    int status = 0;
    while (pid > 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    probe->status =
        WIFSIGNALED(status) ? TAKT_EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
    take_text(output, &probe->output);
    take_text(errors, &probe->errors);
    return error;
}

takt_error takt_probe_run(takt_probe *probe, const char *job, char *setting) {
    const takt_java_command *command = probe->command;
    takt_buffer class_path = {0}, crash_log = {0}, words = {0};
    takt_buffer_printf(&class_path, "%s%s", takt_buffer_text(&probe->folder),
                       command->class_path.size ? ":" : "");
    takt_buffer_append(&class_path, command->class_path.data, command->class_path.size);
    /* Not in the probe's folder, which is removed. */
    takt_buffer_printf(&crash_log, "-XX:ErrorFile=%s/hs_err_pid%%p.log", takt_temporary_folder());
    const char *rest[] = {
        takt_buffer_text(&crash_log), "-cp", takt_buffer_text(&class_path), "TaktProbe", job, NULL};
    takt_buffer_append(&words, &command->java, sizeof command->java);
    takt_buffer_append(&words, command->flags.data, command->flags.size);
    takt_buffer_append(&words, rest, sizeof rest);
    takt_error error = class_path.failed || crash_log.failed || words.failed
                           ? takt_error_no_memory()
                           : run_words(probe, (char *const *)words.data, setting);
    takt_buffer_free(&class_path);
    takt_buffer_free(&crash_log);
    takt_buffer_free(&words);
    return error;
}
