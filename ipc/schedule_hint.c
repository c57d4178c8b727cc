#include "ipc/schedule_hint.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "ipc/block.h"

#define REMARKS_SUFFIX ".remarks"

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
    return write_file(path, (takt_bytes){(const uint8_t *)&head, sizeof head}, &hint->steps);
}

takt_error takt_schedule_hint_read(takt_schedule_hint *hint, const char *path) {
    takt_buffer *bytes = &hint->steps;
    takt_error error = read_file(path, bytes);
    if (error)
        return error;
    file_head head = {0};
    if (bytes->size >= sizeof head)
        memcpy(&head, bytes->data, sizeof head);
    if (head.mark != mark() || (bytes->size - sizeof head) % sizeof(takt_hint_step) != 0)
        return takt_error_new("%s is not a schedule hint from this version of takt explore", path);
    hint->terms = head.terms;
    bytes->size -= sizeof head;
    memmove(bytes->data, bytes->data + sizeof head, bytes->size);
    return TAKT_OK;
}

void takt_schedule_hint_free(takt_schedule_hint *hint) {
    takt_buffer_free(&hint->steps);
}

takt_error takt_remarks_write(const takt_buffer *remarks, const char *hint_path) {
    takt_buffer path = {0};
    takt_buffer_printf(&path, "%s" REMARKS_SUFFIX, hint_path);
    takt_error error = write_file(takt_buffer_text(&path), (takt_bytes){0}, remarks);
    takt_buffer_free(&path);
    return error;
}

takt_error takt_remarks_take(takt_buffer *remarks, const char *hint_path) {
    takt_buffer name = {0};
    takt_buffer_printf(&name, "%s" REMARKS_SUFFIX, hint_path);
    const char *path = takt_buffer_text(&name);
    takt_error error = access(path, F_OK) == 0 ? read_file(path, remarks) : TAKT_OK;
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
