#include "search/keeping.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ipc/block.h"
#include "ipc/trace_file.h"
#include "launch/launch.h"
#include "search/scratch.h"

takt_error takt_check_out(const char *out, const char *input) {
    takt_trace_file *file = NULL;
    takt_error error = takt_trace_file_new(out, input, &file);
    takt_trace_file_free(file);
    return error;
}

static takt_error copy_into(takt_trace_file *file, const char *path) {
    FILE *source = fopen(path, "rbe");
    if (!source)
        return takt_error_system(errno, "cannot read %s", path);
    char bytes[BUFSIZ];
    takt_error error = TAKT_OK;
    for (size_t size; !error && (size = fread(bytes, 1, sizeof bytes, source)) > 0;)
        error = takt_trace_file_append(file, bytes, size);
    if (!error && ferror(source))
        error = takt_error_new("cannot read %s", path);
    fclose(source);
    return error;
}

takt_error takt_keep_trace(takt_trial *trial, const char *out, takt_buffer *path) {
    const takt_trace_summary *run = takt_schedule_summary(&trial->schedule);
    if (!run)
        return TAKT_OK;
    takt_trace_file *file = NULL;
    takt_error error = takt_trace_file_new(out, NULL, &file);
    if (!error) {
        takt_trace_file_name(file, run->facts.main_class);
        takt_trace_file_let_replace(file);
        error = copy_into(file, takt_buffer_text(&trial->trace));
    }
    if (!error)
        error = takt_trace_file_publish(file);
    if (!error) {
        takt_buffer_append_text(path, takt_trace_file_path(file));
        error = takt_trace_file_close(file);
    }
    takt_trace_file_free(file);
    return error;
}

/* Writes STEM.log. One that is in the way moves to STEM.2.log and so on, as a trace does. */
static takt_error write_log(const char *stem, const takt_buffer *text, takt_buffer *path) {
    if (text->failed)
        return takt_error_no_memory();
    takt_buffer_printf(path, "%s.log", stem);
    takt_buffer spare = {0};
    for (unsigned number = 2; number == 2 || access(takt_buffer_text(&spare), F_OK) == 0;
         number++) {
        spare.size = 0;
        takt_buffer_printf(&spare, "%s.%u.log", stem, number);
    }
    rename(takt_buffer_text(path), takt_buffer_text(&spare));
    takt_buffer_free(&spare);
    int file = open(takt_buffer_text(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    takt_error error = file >= 0 && takt_write_all(file, text->data, text->size)
                           ? TAKT_OK
                           : takt_error_system(errno, "cannot write %s", takt_buffer_text(path));
    if (file >= 0)
        close(file);
    if (file >= 0 && error)
        unlink(takt_buffer_text(path));
    if (error)
        path->size = 0;
    return error;
}

takt_error takt_keep_output(takt_trial *trial, const char *trace, takt_buffer *path) {
    struct stat status;
    bool is_silent = !trial->output.text.size && !trial->errors.text.size;
    if (is_silent || stat(trace, &status) != 0 || !S_ISREG(status.st_mode))
        return TAKT_OK;
    takt_buffer text = {0};
    takt_buffer_append_text(&text, "--- standard output\n");
    takt_transcript_append(&trial->output, &text);
    takt_buffer_append_text(&text, "\n--- standard error\n");
    takt_transcript_append(&trial->errors, &text);
    takt_error error = write_log(trace, &text, path);
    takt_buffer_free(&text);
    return error;
}

static takt_error read_whole(const char *path, takt_buffer *text) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    off_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    void *room = size < 0 ? NULL : takt_buffer_extend(text, (size_t)size);
    takt_error error = size == 0 || (room && takt_read_at(file, 0, room, (size_t)size))
                           ? TAKT_OK
                           : takt_error_system(errno, "cannot read %s", path);
    if (file >= 0)
        close(file);
    return error;
}

takt_error takt_keep_crash_log(const char *log, takt_buffer *path) {
    if (!takt_scratch_holds(log)) {
        takt_buffer_append_text(path, log);
        return TAKT_OK;
    }
    const char *name = strrchr(log, '/') + 1;
    takt_buffer text = {0}, stem = {0};
    if (access(".", W_OK) != 0)
        takt_buffer_printf(&stem, "%s/", takt_temporary_folder());
    takt_buffer_append(&stem, name, strcspn(name, "."));
    takt_error error = read_whole(log, &text);
    if (!error)
        error = write_log(takt_buffer_text(&stem), &text, path);
    takt_buffer_free(&text);
    takt_buffer_free(&stem);
    return error;
}
