/* Borrowed bytes, and bytes that grow.
 *
 * Threads: no lock. Memory: a zeroed takt_buffer is empty and ready. After one failed
 * allocation `failed` stays set and appends do nothing, so a writer checks once, at its end. */
#ifndef TAKT_BASE_BUFFER_H
#define TAKT_BASE_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"

#define TAKT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct takt_bytes {
    const uint8_t *data;
    size_t size;
} takt_bytes;

static inline takt_bytes takt_bytes_of(const char *text) {
    return (takt_bytes){(const uint8_t *)text, strlen(text)};
}

static inline bool takt_bytes_equal(takt_bytes left, takt_bytes right) {
    return left.size == right.size && (!left.size || memcmp(left.data, right.data, left.size) == 0);
}

static inline bool takt_bytes_are(takt_bytes bytes, const char *text) {
    return takt_bytes_equal(bytes, takt_bytes_of(text));
}

typedef struct takt_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} takt_buffer;

/* Adds `size` bytes for the caller to fill. NULL once the buffer has failed. */
void *takt_buffer_extend(takt_buffer *buffer, size_t size);

void takt_buffer_append(takt_buffer *buffer, const void *data, size_t size);
void takt_buffer_append_text(takt_buffer *buffer, const char *text);
void takt_buffer_printf(takt_buffer *buffer, const char *format, ...) TAKT_PRINTF(2, 3);
void takt_buffer_vprintf(takt_buffer *buffer, const char *format, va_list arguments)
    TAKT_PRINTF(2, 0);

/* The contents with a terminator that `size` does not count; "" once the buffer has failed. */
const char *takt_buffer_text(takt_buffer *buffer);

/* Leaves the buffer empty and ready again. */
void takt_buffer_free(takt_buffer *buffer);

#endif
