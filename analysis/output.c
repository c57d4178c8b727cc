#include "analysis/output.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/text.h"

enum {
    WORTH_WRITING = 1 << 16
};

static void write_text(takt_output *output) {
    takt_buffer *text = &output->text;
    if (!output->file)
        return;
    if (!output->cause && text->size &&
        fwrite(text->data, 1, text->size, output->file) < text->size)
        output->cause = errno;
    text->size = 0;
}

bool takt_output_drain(takt_output *output) {
    if (output->text.size >= WORTH_WRITING)
        write_text(output);
    return !output->cause && !output->text.failed;
}

takt_error takt_output_flush(takt_output *output, const char *name) {
    if (output->text.failed)
        return takt_error_no_memory();
    write_text(output);
    if (!output->cause && output->file && fflush(output->file) != 0)
        output->cause = errno;
    return output->cause ? takt_error_system(output->cause, "cannot write %s", name) : TAKT_OK;
}

takt_digits takt_grouped(uint64_t number) {
    char plain[24];
    int length = snprintf(plain, sizeof plain, "%" PRIu64, number);
    takt_digits grouped = {{0}};
    char *end = grouped.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = plain[i];
    }
    return grouped;
}

const char *takt_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

double takt_percent(double part, uint64_t whole) {
    return whole ? 100 * part / (double)whole : 0;
}

void takt_json_member(takt_buffer *text, const char *before, const char *key, const char *value) {
    takt_buffer_printf(text, "%s\"%s\": ", before, key);
    takt_text_append_json(text, value);
}

void takt_json_lines(takt_buffer *text, const char *lines) {
    takt_buffer line = {0};
    takt_buffer_append_text(text, "[");
    for (const char *separator = ""; *(lines += strspn(lines, "\n")); separator = ", ") {
        size_t length = strcspn(lines, "\n");
        line.size = 0;
        takt_buffer_append(&line, lines, length);
        takt_buffer_append_text(text, separator);
        takt_text_append_json(text, takt_buffer_text(&line));
        lines += length;
    }
    takt_buffer_append_text(text, "]");
    takt_buffer_free(&line);
}

const char *takt_json_truth(bool value) {
    return value ? "true" : "false";
}
