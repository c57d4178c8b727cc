#include "analysis/common/output.h"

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

static takt_digits rounded(uint64_t number, const char *const units[4]) {
    double value = (double)number;
    size_t unit = 0;
    for (; value >= 999.5 && unit < 3; unit++)
        value /= 1000;
    takt_digits digits;
    snprintf(digits.text, sizeof digits.text, value < 999.5 ? "%.3g %s" : "%.0f %s", value,
             units[unit]);
    return digits;
}

takt_digits takt_rounded_time(uint64_t ns) {
    return rounded(ns, (const char *const[]){"ns", "us", "ms", "s"});
}

takt_digits takt_rounded_size(uint64_t bytes) {
    return rounded(bytes, (const char *const[]){"bytes", "kB", "MB", "GB"});
}

const char *takt_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

double takt_percent(double part, uint64_t whole) {
    return whole ? 100 * part / (double)whole : 0;
}

void takt_json_member(takt_buffer *text, const char *before, const char *key, const char *value) {
    takt_buffer_append_text(text, before);
    takt_text_append_json(text, key);
    takt_buffer_append_text(text, ": ");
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
