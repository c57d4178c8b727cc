#include "cli/destination.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ipc/trace_reader.h"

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
    return access(path, W_OK) == 0 ? TAKT_OK : takt_error_system(errno, "cannot write %s", path);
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
        destination->output.file = fopen(takt_buffer_text(&destination->temporary), "wxe");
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
        if (!error && rename(temporary, takt_buffer_text(&destination->target)) != 0)
            error = takt_error_system(errno, "cannot write %s", destination->name);
        if (error)
            unlink(temporary);
    }
    takt_buffer_free(&destination->output.text);
    takt_buffer_free(&destination->target);
    takt_buffer_free(&destination->temporary);
    return error;
}
