#include "ipc/trace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "ipc/block.h"
#include "ipc/spool.h"
#include "ipc/trace_reader.h"
#include "ipc/verdict.h"

enum {
    MOST_NUMBERS = 100000,
    LONGEST_CLASS_NAME = 200,
    LOCK_ATTEMPTS = 2000,
    MOST_UNWRITTEN = 64 << 20,
};

struct takt_trace_file {
    takt_buffer shown; /* OUT as the user wrote it, for errors */
    takt_buffer folder;
    takt_buffer name;
    takt_buffer hidden; /* the path before publishing; empty when there is no such file */
    takt_buffer path;   /* the path afterwards */
    bool in_folder;     /* `name` comes from the main class */
    bool has_default_name;
    bool is_device; /* /dev/null or a pipe, which is written in place */
    bool replaces, renews, keeps_others;
    bool has_input;
    struct stat input;
    int descriptor;
    uint64_t size;
    takt_buffer block_ends; /* of uint64_t, since it was published */
    takt_spool *spool;
    size_t most_unwritten; /* 0 unless it is to be spooled */
    int failure;
    bool has_retreated;
};

void takt_trace_file_escape(const char *path, takt_buffer *text) {
    for (; *path; path++)
        takt_buffer_printf(text, *path == '%' ? "%%%c" : "%c", *path);
}

void takt_trace_file_expand(const char *out, takt_buffer *text) {
    for (; *out; out++) {
        char field[HOST_NAME_MAX + 1] = {*out};
        if (out[0] == '%' && out[1] && strchr("pht%", out[1])) {
            time_t now = time(NULL);
            struct tm utc;
            out++;
            if (*out == 'p')
                snprintf(field, sizeof field, "%ld", (long)getpid());
            else if (*out == 'h')
                gethostname(field, sizeof field - 1);
            else if (*out == 't' && gmtime_r(&now, &utc))
                strftime(field, sizeof field, "%Y%m%d-%H%M%S", &utc);
        }
        takt_buffer_append_text(text, field);
    }
}

static takt_error cannot_write(takt_trace_file *file, int cause) {
    const char *shown = takt_buffer_text(&file->shown);
    file->failure = cause;
    if (cause == ENOBUFS || cause == ETIMEDOUT)
        return takt_error_new("cannot write the trace %s: the disk is too slow", shown);
    return takt_error_system(cause, "cannot write the trace %s", shown);
}

static bool is_input(const takt_trace_file *file, const struct stat *status) {
    return file->has_input && status->st_dev == file->input.st_dev &&
           status->st_ino == file->input.st_ino;
}

static bool set_folder(takt_trace_file *file, const char *folder) {
    char *absolute = realpath(folder, NULL);
    if (absolute)
        takt_buffer_append_text(&file->folder, absolute);
    free(absolute);
    return absolute != NULL;
}

/* Follows a link, so that it is the link's target that gets replaced. */
static bool split(takt_trace_file *file, const char *out) {
    char *path = realpath(out, NULL);
    if (!path && !(path = strdup(out)))
        return false;
    char *slash = strrchr(path, '/');
    takt_buffer_append_text(&file->name, slash ? slash + 1 : path);
    if (slash)
        slash[1] = 0;
    bool found = set_folder(file, slash ? path : ".");
    free(path);
    return found;
}

static const char *name_in(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool takt_trace_file_has_default_name(const char *path) {
    static const char *const NAMES[] = {TAKT_RUN_TRACE, TAKT_FAILING_TRACE,
                                        TAKT_FAILING_AGAIN_TRACE, TAKT_SHRUNK_TRACE,
                                        TAKT_COSTLIEST_TRACE};
    for (size_t i = 0; i < TAKT_COUNT(NAMES); i++)
        if (strcmp(NAMES[i], name_in(path)) == 0)
            return true;
    return false;
}

static bool is_of_another_kind(const char *path, const struct stat *status) {
    return S_ISREG(status->st_mode) && status->st_size > 0 && !takt_is_trace_file(path);
}

/* A file of such a name may be a trace whose start a crash has destroyed. It is moved aside, since
 * a refusal would keep a service from starting again. */
static bool is_named_as_a_trace(const char *path) {
    const char *extension = strrchr(name_in(path), '.');
    return extension && strcmp(extension, ".takt") == 0;
}

static takt_error locate(takt_trace_file *file, const char *out) {
    struct stat status;
    bool exists = stat(out, &status) == 0;
    if (!exists && errno != ENOENT)
        return cannot_write(file, errno);
    if (exists && is_input(file, &status))
        return takt_error_new("cannot write the trace %s: a replay never writes over its input",
                              out);
    if (exists && access(out, W_OK) != 0)
        return cannot_write(file, errno);
    file->has_default_name = takt_trace_file_has_default_name(out);
    if (exists && !is_named_as_a_trace(out) && is_of_another_kind(out, &status))
        return takt_error_new("cannot write the trace %s: a file of another kind is there, and "
                              "would be lost",
                              out);

    file->in_folder = exists ? S_ISDIR(status.st_mode) : *out && out[strlen(out) - 1] == '/';
    file->is_device = exists && !file->in_folder && !S_ISREG(status.st_mode);
    if (file->is_device)
        return TAKT_OK;
    if (file->in_folder && !exists && mkdir(out, 0777) != 0 && errno != EEXIST)
        return cannot_write(file, errno);
    takt_trace_file_name(file, "");
    bool found = file->in_folder ? set_folder(file, out) : split(file, out);
    return found ? TAKT_OK : cannot_write(file, errno);
}

static const char *_Atomic newest_hidden;

static void forget_hidden(takt_trace_file *file) {
    const char *own = (const char *)file->hidden.data;
    atomic_compare_exchange_strong(&newest_hidden, &own, NULL);
    file->hidden.size = 0;
}

void takt_trace_file_abandon(void) {
    const char *path = newest_hidden;
    if (path)
        unlink(path);
}

static takt_error create(takt_trace_file *file) {
    if (file->is_device) {
        file->descriptor = open(takt_buffer_text(&file->shown), O_WRONLY | O_CLOEXEC);
        return file->descriptor < 0 ? cannot_write(file, errno) : TAKT_OK;
    }
    for (unsigned attempt = 0; attempt < MOST_NUMBERS; attempt++) {
        takt_buffer_printf(&file->hidden, "%s/.takt-%ld-%u", takt_buffer_text(&file->folder),
                           (long)getpid(), attempt);
        file->descriptor =
            open(takt_buffer_text(&file->hidden), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (file->descriptor >= 0) {
            newest_hidden = takt_buffer_text(&file->hidden);
            flock(file->descriptor, LOCK_EX | LOCK_NB);
            return TAKT_OK;
        }
        file->hidden.size = 0;
        if (errno != EEXIST)
            break;
    }
    return cannot_write(file, errno);
}

takt_error takt_trace_file_new_untried(const char *out, const char *input, takt_trace_file **file) {
    takt_trace_file *made = calloc(1, sizeof *made);
    *file = NULL;
    if (!made)
        return takt_error_no_memory();
    made->descriptor = -1;
    made->has_input = input && stat(input, &made->input) == 0;
    takt_trace_file_expand(out, &made->shown);
    const char *shown = takt_buffer_text(&made->shown);
    takt_error error = made->shown.failed ? takt_error_no_memory() : locate(made, shown);
    if (!error && (made->folder.failed || made->name.failed))
        error = takt_error_no_memory();
    if (error)
        takt_trace_file_free(made);
    else
        *file = made;
    return error;
}

takt_error takt_trace_file_new(const char *out, const char *input, takt_trace_file **file) {
    takt_error error = takt_trace_file_new_untried(out, input, file);
    if (!*file || (*file)->is_device)
        return error;
    error = create(*file);
    takt_error_free(takt_trace_file_close(*file));
    if (error) {
        takt_trace_file_free(*file);
        *file = NULL;
    }
    return error;
}

takt_error takt_trace_file_on(int descriptor, const char *name, takt_trace_file **file) {
    takt_trace_file *made = *file = calloc(1, sizeof *made);
    if (!made)
        return takt_error_no_memory();
    made->is_device = true;
    takt_buffer_append_text(&made->shown, name);
    made->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (made->descriptor >= 0)
        return TAKT_OK;
    takt_error error = cannot_write(made, errno);
    takt_trace_file_free(made);
    *file = NULL;
    return error;
}

void takt_trace_file_name(takt_trace_file *file, const char *main_class) {
    if (!file->in_folder)
        return;
    const char *name = name_in(main_class);
    name += strspn(name, ".");
    file->name.size = 0;
    takt_buffer_printf(&file->name, "%.*s.takt", LONGEST_CLASS_NAME, *name ? name : "run");
}

void takt_trace_file_spool(takt_trace_file *file) {
    file->most_unwritten = MOST_UNWRITTEN;
}

void takt_trace_file_let_replace(takt_trace_file *file) {
    file->replaces = true;
}

void takt_trace_file_renew(takt_trace_file *file) {
    file->renews = true;
}

void takt_trace_file_keep_others(takt_trace_file *file) {
    file->keeps_others = true;
}

bool takt_trace_file_is_device(const takt_trace_file *file) {
    return file->is_device;
}

takt_error takt_trace_file_append(takt_trace_file *file, const void *data, size_t size) {
    takt_error error = file->descriptor < 0 ? create(file) : TAKT_OK;
    if (error)
        return error;
    if (file->path.size)
        takt_buffer_append(&file->block_ends, &file->size, sizeof file->size);
    if (file->most_unwritten && !file->spool && (file->path.size || file->is_device))
        file->spool = takt_spool_new(file->descriptor);
    int failure = 0;
    if (file->spool)
        failure = takt_spool_add(file->spool, data, size, file->most_unwritten);
    else if (!takt_write_all(file->descriptor, data, size))
        failure = errno;
    if (failure)
        return cannot_write(file, failure);
    file->size += size;
    return TAKT_OK;
}

takt_error takt_trace_file_drain(takt_trace_file *file) {
    int failure = file->spool ? takt_spool_drain(file->spool) : 0;
    return failure ? cannot_write(file, failure) : TAKT_OK;
}

static void stop_spooling(takt_trace_file *file) {
    takt_spool_free(file->spool);
    file->spool = NULL;
    file->most_unwritten = 0;
}

bool takt_trace_file_retreat(takt_trace_file *file, size_t room) {
    if (file->failure == ENOBUFS) {
        file->most_unwritten = SIZE_MAX;
        return true;
    }
    if (!file->failure || file->failure == ETIMEDOUT || file->is_device)
        return false;
    stop_spooling(file);
    off_t written = lseek(file->descriptor, 0, SEEK_CUR);
    const uint64_t *ends = (const uint64_t *)file->block_ends.data;
    for (size_t i = file->block_ends.size / sizeof *ends; written > 0 && i-- > 0;) {
        if (ends[i] + room <= (uint64_t)written) {
            file->size = ends[i];
            file->has_retreated = lseek(file->descriptor, (off_t)file->size, SEEK_SET) >= 0;
            return file->has_retreated;
        }
    }
    return false;
}

uint64_t takt_trace_file_size(const takt_trace_file *file) {
    return file->size;
}

static const char *numbered(takt_trace_file *file, unsigned number, takt_buffer *path) {
    const char *name = takt_buffer_text(&file->name);
    const char *extension = strrchr(name, '.');
    if (!extension || extension == name)
        extension = name + strlen(name);
    path->size = 0;
    takt_buffer_printf(path, "%s/%.*s", takt_buffer_text(&file->folder), (int)(extension - name),
                       name);
    if (number > 1)
        takt_buffer_printf(path, ".%u", number);
    takt_buffer_append_text(path, extension);
    return takt_buffer_text(path);
}

typedef enum occupant {
    VACANT,
    EMPTY_FILE,
    UNTOUCHABLE,
    OLD_TRACE,
    OTHER_FILE
} occupant;

static occupant occupant_of(const takt_trace_file *file, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return VACANT;
    if (!S_ISREG(status.st_mode) || is_input(file, &status))
        return UNTOUCHABLE;
    int other = open(path, O_RDONLY | O_CLOEXEC);
    if (other < 0)
        return OTHER_FILE;
    bool is_live = flock(other, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(other);
    if (is_live)
        return UNTOUCHABLE;
    return is_of_another_kind(path, &status) ? OTHER_FILE : status.st_size ? OLD_TRACE : EMPTY_FILE;
}

static bool move_aside(takt_trace_file *file, const char *path) {
    takt_buffer spare = {0};
    unsigned number = 2;
    while (number < MOST_NUMBERS && occupant_of(file, numbered(file, number, &spare)) != VACANT)
        number++;
    bool moved = number < MOST_NUMBERS && rename(path, takt_buffer_text(&spare)) == 0;
    takt_buffer_free(&spare);
    return moved;
}

/* Whether a trace under a default name may be the only record of something. What a search has
 * found always is, though it may fail only by that search's criteria. */
static bool is_worth_keeping(takt_trace_file *file, const char *path) {
    if (strcmp(takt_buffer_text(&file->name), TAKT_RUN_TRACE) != 0)
        return true;
    takt_trace_reader *reader = NULL;
    takt_error_free(takt_trace_reader_open(path, &reader));
    const takt_trace_summary *run = reader ? takt_trace_reader_summary(reader) : NULL;
    bool is_worth_it = !run || !run->complete || takt_trace_has_failed(run) ||
                       takt_options_have_window(&run->options);
    takt_trace_reader_free(reader);
    return is_worth_it;
}

static bool may_take(takt_trace_file *file, const char *path, unsigned number) {
    occupant found = occupant_of(file, path);
    if (file->keeps_others || found == UNTOUCHABLE)
        return found == VACANT;
    bool is_default = file->has_default_name && !file->in_folder;
    bool is_commanded = !file->replaces && !file->renews && takt_verdict_is_awaited();
    bool must_stay = found == OTHER_FILE;
    if (found == OLD_TRACE && !file->renews)
        must_stay =
            !(file->replaces || is_commanded) || (is_default && is_worth_keeping(file, path));
    /* Only the first path is worth moving a file for. */
    if (must_stay && (number > 1 || (found == OTHER_FILE && !is_named_as_a_trace(path))))
        return false;
    return (!is_commanded || takt_verdict_claim(path)) && (!must_stay || move_aside(file, path));
}

/* Makes choosing a name and taking it one act. The wait is short, since a program that has nothing
 * to do with takt may hold the same lock for good. */
static int lock_folder(takt_trace_file *file) {
    int folder = open(takt_buffer_text(&file->folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int attempt = 0; folder >= 0 && attempt < LOCK_ATTEMPTS; attempt++) {
        if (flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return folder;
}

takt_error takt_trace_file_publish(takt_trace_file *file) {
    if (file->path.size)
        return TAKT_OK;
    if (file->is_device) {
        takt_buffer_printf(&file->path, "%s", takt_buffer_text(&file->shown));
        return TAKT_OK;
    }
    int folder = lock_folder(file);
    unsigned number = 1;
    while (number < MOST_NUMBERS && !may_take(file, numbered(file, number, &file->path), number))
        number++;
    takt_error error = number == MOST_NUMBERS ? cannot_write(file, EEXIST) : TAKT_OK;
    if (!error && rename(takt_buffer_text(&file->hidden), takt_buffer_text(&file->path)) != 0)
        error = cannot_write(file, errno);
    if (folder >= 0)
        close(folder);
    if (error)
        file->path.size = 0;
    else
        forget_hidden(file);
    return error;
}

takt_error takt_trace_file_move(const char *from, const char *to, bool keeps_others,
                                takt_buffer *path) {
    takt_trace_file *file = calloc(1, sizeof *file);
    if (!file)
        return takt_error_no_memory();
    *file = (takt_trace_file){.descriptor = -1,
                              .has_default_name = takt_trace_file_has_default_name(to),
                              .replaces = true,
                              .keeps_others = keeps_others};
    takt_buffer_append_text(&file->shown, to);
    takt_buffer_append_text(&file->hidden, from);
    takt_error error = split(file, to) ? takt_trace_file_publish(file) : cannot_write(file, errno);
    takt_buffer_append_text(path, takt_buffer_text(&file->path));
    file->hidden.size = 0; /* what could not be moved stays */
    takt_trace_file_free(file);
    return error;
}

takt_error takt_trace_file_close(takt_trace_file *file) {
    if (file->hidden.size)
        unlink(takt_buffer_text(&file->hidden));
    forget_hidden(file);
    stop_spooling(file);
    /* Not sooner, since the disk might give the room to somebody else. */
    bool failed = file->has_retreated && ftruncate(file->descriptor, (off_t)file->size) != 0;
    file->has_retreated = false;
    failed |= file->descriptor >= 0 && close(file->descriptor) != 0;
    file->descriptor = -1;
    return failed ? cannot_write(file, errno) : TAKT_OK;
}

const char *takt_trace_file_path(const takt_trace_file *file) {
    return file->path.size ? (const char *)file->path.data : NULL;
}

void takt_trace_file_free(takt_trace_file *file) {
    if (!file)
        return;
    takt_error_free(takt_trace_file_close(file));
    takt_buffer_free(&file->shown);
    takt_buffer_free(&file->folder);
    takt_buffer_free(&file->name);
    takt_buffer_free(&file->hidden);
    takt_buffer_free(&file->path);
    takt_buffer_free(&file->block_ends);
    free(file);
}
