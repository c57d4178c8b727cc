#include "ipc/schedule_hint.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "ipc/block.h"

/* The file is a row of parts, each with this before it. A reply's kind is its takt_reply. */
typedef struct part_head {
    uint64_t kind, size;
} part_head;

enum {
    PART_TERMS = TAKT_REPLY_COUNT,
    PART_SITES,
    PART_STEPS
};

static void add_part(takt_buffer *parts, uint64_t kind, const takt_buffer *part) {
    takt_buffer_append(parts, &(part_head){kind, part->size}, sizeof(part_head));
    takt_buffer_append(parts, part->data, part->size);
    parts->failed |= part->failed;
}

/* Each JVM of a command replies, and the last counts. A crash may have cut it short. */
static void find_part(const takt_buffer *parts, uint64_t kind, takt_buffer *part) {
    part_head head;
    for (size_t at = 0; parts->size - at >= sizeof head; at += head.size) {
        memcpy(&head, parts->data + at, sizeof head);
        at += sizeof head;
        if (head.size > parts->size - at)
            return;
        if (head.kind == kind) {
            part->size = 0;
            takt_buffer_append(part, parts->data + at, head.size);
        }
    }
}

/* Frees the parts. */
static takt_error write_parts(const char *path, int flags, takt_buffer *parts) {
    int file = parts->failed ? -1 : open(path, O_WRONLY | O_CLOEXEC | flags, 0600);
    takt_error error = parts->failed ? takt_error_no_memory() : TAKT_OK;
    if (!error && (file < 0 || !takt_write_all(file, parts->data, parts->size)))
        error = takt_error_system(errno, "cannot write %s", path);
    if (file >= 0)
        close(file);
    takt_buffer_free(parts);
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

typedef struct marked_terms {
    uint64_t mark;
    takt_schedule_hint_terms terms;
} marked_terms;

static uint64_t mark(void) {
    static const char TEXT[] = "a schedule hint of takt " TAKT_VERSION;
    return takt_hash_text(TEXT, sizeof TEXT - 1);
}

takt_error takt_schedule_hint_write(const takt_schedule_hint *hint, const char *path) {
    marked_terms marked = {mark(), hint->terms};
    takt_buffer parts = {0};
    add_part(&parts, PART_TERMS, &(takt_buffer){.data = (uint8_t *)&marked, .size = sizeof marked});
    add_part(&parts, PART_SITES, &hint->sites);
    add_part(&parts, PART_STEPS, &hint->steps);
    return write_parts(path, O_CREAT | O_TRUNC, &parts);
}

takt_error takt_schedule_hint_read(takt_schedule_hint *hint, const char *path) {
    takt_buffer parts = {0}, terms = {0};
    takt_error error = read_file(path, &parts);
    find_part(&parts, PART_TERMS, &terms);
    find_part(&parts, PART_SITES, &hint->sites);
    find_part(&parts, PART_STEPS, &hint->steps);
    marked_terms marked = {0};
    if (terms.size == sizeof marked)
        memcpy(&marked, terms.data, sizeof marked);
    hint->terms = marked.terms;
    if (!error && (terms.failed || hint->sites.failed || hint->steps.failed))
        error = takt_error_no_memory();
    if (!error &&
        (marked.mark != mark() || takt_schedule_hint_length(hint) < hint->terms.leaves_at))
        error = takt_error_new("%s is not a schedule hint from this version of takt explore", path);
    takt_buffer_free(&parts);
    takt_buffer_free(&terms);
    return error;
}

void takt_schedule_hint_free(takt_schedule_hint *hint) {
    takt_buffer_free(&hint->steps);
    takt_buffer_free(&hint->sites);
}

takt_error takt_reply_write(takt_reply kind, const takt_buffer *reply, const char *hint_path) {
    takt_buffer parts = {0};
    add_part(&parts, kind, reply);
    return write_parts(hint_path, O_APPEND, &parts);
}

takt_error takt_replies_read(const char *hint_path, takt_buffer *remarks, takt_buffer *touches) {
    takt_buffer parts = {0};
    takt_error error = read_file(hint_path, &parts);
    find_part(&parts, TAKT_REPLY_REMARKS, remarks);
    find_part(&parts, TAKT_REPLY_TOUCHES, touches);
    takt_buffer_free(&parts);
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
