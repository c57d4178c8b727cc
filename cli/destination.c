#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/result_kind.h"
#include "cli/speech.h"
#include "ipc/trace_file.h"
#include "ipc/trace_reader.h"

static const char *volatile unfinished;

static void abandon(int number) {
    if (unfinished)
        unlink(unfinished);
    takt_trace_file_abandon(); // NOLINT(bugprone-signal-handler): it only unlinks.
    signal(number, SIG_DFL);
    raise(number);
}

/* A command that catches these signals itself ends by way of _close. */
void takt_remove_on_signals(const char *path) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    unfinished = path;
    for (size_t i = 0; i < TAKT_COUNT(SIGNALS); i++) {
        struct sigaction now;
        if (sigaction(SIGNALS[i], NULL, &now) == 0 && now.sa_handler == SIG_DFL)
            signal(SIGNALS[i], abandon);
    }
}

/* `fresh` is the file that would replace it, or NULL while that is not written. A name with no
 * extension stands for no one format. */
static takt_error check_kind(const char *path, const char *fresh) {
    takt_result_kind old = takt_result_kind_of(path);
    takt_result_kind kind = fresh ? takt_result_kind_of(fresh) : TAKT_RESULT_NONE;
    const char *dot = strrchr(path, '.');
    bool differs = old != TAKT_RESULT_NONE && kind != TAKT_RESULT_NONE && old != kind;
    if (old == TAKT_RESULT_FOREIGN || (differs && dot && !strchr(dot, '/')))
        return takt_error_new("cannot write %s: a file of another kind is there, and would be lost",
                              path);
    return TAKT_OK;
}

static FILE *create(const char *path) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return NULL;
    FILE *file = fdopen(descriptor, "w");
    if (file) {
        takt_remove_on_signals(path);
    } else {
        close(descriptor);
        unlink(path);
    }
    return file;
}

static takt_error check_existing(const char *path, const struct stat *status,
                                 const takt_arguments *arguments) {
    for (size_t i = 0; i < arguments->command->file_count; i++) {
        struct stat input;
        if (stat(arguments->files[i], &input) == 0 && input.st_dev == status->st_dev &&
            input.st_ino == status->st_ino)
            return takt_error_new("cannot write %s: it is this command's input", path);
    }
    if (takt_is_trace_file(path))
        return takt_error_new("cannot write %s: it is a trace, which would be lost", path);
    if (access(path, W_OK) != 0)
        return takt_error_system(errno, "cannot write %s", path);
    /* No program is run in vain. Otherwise a fault of the input is the one to name first. */
    return arguments->program ? check_kind(path, NULL) : TAKT_OK;
}

takt_error takt_destination_open(takt_destination *destination, const takt_arguments *arguments) {
    const char *path = takt_flag_value(arguments, "out");
    if (!path || strcmp(path, "-") == 0) {
        *destination = (takt_destination){.output.file = stdout, .name = "to standard output"};
        return TAKT_OK;
    }
    *destination = (takt_destination){.name = path};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        destination->output.file = fopen(path, "we");
    } else {
        takt_error error = exists ? check_existing(path, &status, arguments) : TAKT_OK;
        if (error)
            return error;
        char *resolved = realpath(path, NULL);
        takt_buffer_append_text(&destination->target, resolved ? resolved : path);
        free(resolved);
        takt_buffer_printf(&destination->temporary, "%s.%ld.part",
                           takt_buffer_text(&destination->target), (long)getpid());
        destination->output.file = create(takt_buffer_text(&destination->temporary));
    }
    return destination->output.file ? TAKT_OK : takt_error_system(errno, "cannot write %s", path);
}

takt_error takt_destination_close(takt_destination *destination, takt_error error) {
    FILE *file = destination->output.file;
    if (!error)
        error = takt_output_flush(&destination->output, destination->name);
    if (file && file != stdout && fclose(file) != 0 && !error)
        error = takt_error_system(errno, "cannot write %s", destination->name);
    if (file && destination->temporary.size) {
        const char *temporary = takt_buffer_text(&destination->temporary);
        if (!error)
            error = check_kind(destination->name, temporary);
        if (!error && rename(temporary, takt_buffer_text(&destination->target)) != 0)
            error = takt_error_system(errno, "cannot write %s", destination->name);
        if (error)
            unlink(temporary);
        unfinished = NULL;
        if (!error && destination->is_profile_page)
            takt_say("wrote %s, which holds only names and costs", destination->name);
    }
    takt_buffer_free(&destination->output.text);
    takt_buffer_free(&destination->target);
    takt_buffer_free(&destination->temporary);
    return error;
}
