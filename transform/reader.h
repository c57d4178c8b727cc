/* Reads big-endian values from untrusted class bytes without passing their end.
 *
 * After one short read `failed` stays set and every read yields 0, so a parser checks once for
 * each structure. Inline, since every class that a JVM loads passes through here. */
#ifndef TAKT_TRANSFORM_READER_H
#define TAKT_TRANSFORM_READER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/buffer.h"

typedef struct takt_reader {
    const uint8_t *at;
    size_t left;
    bool failed;
} takt_reader;

/* These three are for bytes whose bounds were checked before. */
static inline uint16_t takt_u16(const uint8_t *at) {
    return (uint16_t)(at[0] << 8 | at[1]);
}

static inline uint32_t takt_u32(const uint8_t *at) {
    return (uint32_t)takt_u16(at) << 16 | takt_u16(at + 2);
}

static inline int32_t takt_s32(const uint8_t *at) {
    return (int32_t)takt_u32(at);
}

static inline takt_reader takt_reader_of(takt_bytes bytes) {
    return (takt_reader){.at = bytes.data, .left = bytes.size};
}

static inline void takt_reader_fail(takt_reader *reader) {
    reader->failed = true;
    reader->left = 0;
}

/* Empty after a short read. */
static inline takt_bytes takt_read_bytes(takt_reader *reader, size_t size) {
    if (size > reader->left) {
        takt_reader_fail(reader);
        return (takt_bytes){reader->at, 0};
    }
    takt_bytes bytes = {reader->at, size};
    reader->at += size;
    reader->left -= size;
    return bytes;
}

static inline uint8_t takt_read_u8(takt_reader *reader) {
    takt_bytes bytes = takt_read_bytes(reader, 1);
    return bytes.size ? bytes.data[0] : 0;
}

static inline uint16_t takt_read_u16(takt_reader *reader) {
    takt_bytes bytes = takt_read_bytes(reader, 2);
    return bytes.size ? takt_u16(bytes.data) : 0;
}

static inline uint32_t takt_read_u32(takt_reader *reader) {
    takt_bytes bytes = takt_read_bytes(reader, 4);
    return bytes.size ? takt_u32(bytes.data) : 0;
}

/* What was read since the reader stood at `start`. */
static inline takt_bytes takt_read_since(const takt_reader *reader, const uint8_t *start) {
    return (takt_bytes){start, (size_t)(reader->at - start)};
}

#endif
