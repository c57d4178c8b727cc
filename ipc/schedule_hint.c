#include "ipc/schedule_hint.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "ipc/block.h"

static const char *const SUFFIXES[] = {
    [TAKT_REPLY_REMARKS] = "remarks", [TAKT_REPLY_TOUCHES] = "touches"};

static takt_error write_file(const char *path, takt_bytes head, const takt_buffer *body) {
    if (body->failed)
        return takt_error_no_memory();
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool is_written = file >= 0 && takt_write_all(file, head.data, head.size) &&
                      takt_write_all(file, body->data, body->size);
    takt_error error = is_written ? TAKT_OK : takt_error_system(errno, "cannot write %s", path);
    if (file >= 0)
        close(file);
    return error;
}

static takt_error read_file(const char *path, takt_buffer *bytes) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    takt_error error = TAKT_OK;
    if (file < 0 || fstat(file, &status) != 0)
        error = takt_error_system(errno, "cannot read %s", path);
    else if (!takt_buffer_extend(bytes, (size_t)status.st_size))
        error = takt_error_no_memory();
    else if (!takt_read_at(file, 0, bytes->data, bytes->size))
        error = takt_error_new("cannot read %s", path);
    if (file >= 0)
        close(file);
    return error;
}

typedef struct file_head {
    uint64_t mark;
    takt_schedule_hint_terms terms;
} file_head;

static uint64_t mark(void) {
    static const char TEXT[] = "a schedule hint of takt " TAKT_VERSION;
    return takt_hash_text(TEXT, sizeof TEXT - 1);
}

takt_error takt_schedule_hint_write(const takt_schedule_hint *hint, const char *path) {
    file_head head = {mark(), hint->terms};
    head.terms.site_count = (uint32_t)(hint->sites.size / sizeof(uint32_t));
    takt_buffer start = {0};
    takt_buffer_append(&start, &head, sizeof head);
    takt_buffer_append(&start, hint->sites.data, hint->sites.size);
    takt_error error = start.failed || hint->sites.failed
                           ? takt_error_no_memory()
                           : write_file(path, (takt_bytes){start.data, start.size}, &hint->steps);
    takt_buffer_free(&start);
    return error;
}

takt_error takt_schedule_hint_read(takt_schedule_hint *hint, const char *path) {
    takt_buffer *bytes = &hint->steps;
    takt_error error = read_file(path, bytes);
    if (error)
        return error;
    file_head head = {0};
    if (bytes->size >= sizeof head)
        memcpy(&head, bytes->data, sizeof head);
    size_t start = sizeof head + head.terms.site_count * sizeof(uint32_t);
    if (head.mark != mark() || bytes->size < start ||
        (bytes->size - start) % sizeof(takt_hint_step) != 0 ||
        (bytes->size - start) / sizeof(takt_hint_step) < head.terms.leaves_at)
        return takt_error_new("%s is not a schedule hint from this version of takt explore", path);
    hint->terms = head.terms;
    takt_buffer_append(&hint->sites, bytes->data + sizeof head, start - sizeof head);
    bytes->size -= start;
    memmove(bytes->data, bytes->data + start, bytes->size);
    return hint->sites.failed ? takt_error_no_memory() : TAKT_OK;
}

void takt_schedule_hint_free(takt_schedule_hint *hint) {
    takt_buffer_free(&hint->steps);
    takt_buffer_free(&hint->sites);
}

takt_error takt_reply_write(takt_reply kind, const takt_buffer *reply, const char *hint_path) {
    takt_buffer path = {0};
    takt_buffer_printf(&path, "%s.%s", hint_path, SUFFIXES[kind]);
    takt_error error = write_file(takt_buffer_text(&path), (takt_bytes){0}, reply);
    takt_buffer_free(&path);
    return error;
}

takt_error takt_reply_take(takt_reply kind, takt_buffer *reply, const char *hint_path) {
    takt_buffer name = {0};
    takt_buffer_printf(&name, "%s.%s", hint_path, SUFFIXES[kind]);
    const char *path = takt_buffer_text(&name);
    bool exists = access(path, F_OK) == 0;
    takt_error error = exists ? read_file(path, reply) : TAKT_OK;
    if (exists)
        unlink(path);
    takt_buffer_free(&name);
    return error;
}

const takt_note *takt_note_on_endless_run(const takt_note *notes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (notes[i].type == TAKT_NOTE_FAILURE && strcmp(notes[i].kind, "hang") == 0 &&
            strncmp(notes[i].detail, TAKT_ENDLESS_RUN, strlen(TAKT_ENDLESS_RUN)) == 0)
            return &notes[i];
    }
    return NULL;
}
