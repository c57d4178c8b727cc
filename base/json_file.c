#include "base/json_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static takt_error read_whole(const char *path, size_t largest_size, takt_buffer *content) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return takt_error_system(errno, "cannot read %s", path);
    char chunk[8192];
    size_t size = 0;
    while (content->size <= largest_size && (size = fread(chunk, 1, sizeof chunk, file)) > 0 &&
           !content->failed)
        takt_buffer_append(content, chunk, size);
    takt_error error = ferror(file) ? takt_error_system(errno, "cannot read %s", path) : TAKT_OK;
    fclose(file);
    if (!error && content->size > largest_size)
        return takt_error_new("%s is larger than %zu MiB", path, largest_size >> 20);
    return !error && content->failed ? takt_error_no_memory() : error;
}

/* JSON starts with an ASCII character, so UTF-16 shows by its BOM or by a zero byte. */
static bool is_utf16(takt_bytes bytes, bool *big_endian) {
    if (bytes.size < 2 || bytes.size % 2)
        return false;
    unsigned first = bytes.data[0];
    unsigned second = bytes.data[1];
    *big_endian = (first == 0xfe && second == 0xff) || (first == 0 && second != 0);
    return *big_endian || (first == 0xff && second == 0xfe) || (first != 0 && second == 0);
}

static void convert_utf16(takt_bytes bytes, bool big_endian, takt_buffer *utf8) {
    takt_buffer halves = {0};
    for (size_t i = 0; i < bytes.size; i += 2)
        takt_text_append_point(&halves, (uint32_t)bytes.data[i + !big_endian] << 8 |
                                            bytes.data[i + big_endian]);
    takt_text_append_utf8(utf8, takt_buffer_text(&halves));
    utf8->failed |= halves.failed;
    takt_buffer_free(&halves);
}

takt_error takt_json_parse(takt_bytes bytes, const char *name, json_t **out) {
    takt_buffer converted = {0};
    bool big_endian = false;
    if (is_utf16(bytes, &big_endian)) {
        convert_utf16(bytes, big_endian, &converted);
        bytes = (takt_bytes){converted.data, converted.size};
    }
    if (bytes.size >= 3 && memcmp(bytes.data, "\xef\xbb\xbf", 3) == 0)
        bytes = (takt_bytes){bytes.data + 3, bytes.size - 3};

    json_error_t fault;
    takt_error error = TAKT_OK;
    *out = NULL;
    if (converted.failed)
        error = takt_error_no_memory();
    else if (bytes.size == 0)
        error = takt_error_new("%s is empty", name);
    else if (!(*out = json_loadb((const char *)bytes.data, bytes.size, JSON_REJECT_DUPLICATES,
                                 &fault)))
        error = takt_error_new("%s is not valid JSON: line %d, column %d: %s", name, fault.line,
                               fault.column, fault.text);
    takt_buffer_free(&converted);
    return error;
}

takt_error takt_json_file_read(const char *path, size_t largest_size, json_t **out) {
    takt_buffer content = {0};
    *out = NULL;
    takt_error error = read_whole(path, largest_size, &content);
    if (!error)
        error = takt_json_parse((takt_bytes){content.data, content.size}, path, out);
    takt_buffer_free(&content);
    return error;
}

bool takt_json_count(const json_t *value, uint64_t *out) {
    if (json_is_integer(value)) {
        *out = (uint64_t)json_integer_value(value);
        return json_integer_value(value) >= 0;
    }
    double real = json_real_value(value);
    if (!json_is_real(value) || real < 0 || real >= 0x1p63)
        return false;
    *out = (uint64_t)real;
    return (double)*out == real;
}
