/* Appends big-endian values to a buffer, inline while it has room. */
#ifndef TAKT_TRANSFORM_WRITER_H
#define TAKT_TRANSFORM_WRITER_H

#include <stdint.h>
#include <string.h>

#include "base/buffer.h"

/* NULL when memory runs out. */
static inline void *takt_put_room(takt_buffer *out, size_t size) {
    if (out->capacity - out->size <= size)
        return takt_buffer_extend(out, size);
    out->size += size;
    return out->data + out->size - size;
}

static inline void takt_put(takt_buffer *out, const void *data, size_t size) {
    void *room = takt_put_room(out, size);
    if (room && size)
        memcpy(room, data, size);
}

static inline void takt_put_bytes(takt_buffer *out, takt_bytes bytes) {
    takt_put(out, bytes.data, bytes.size);
}

static inline void takt_put_u8(takt_buffer *out, uint32_t value) {
    takt_put(out, &(uint8_t){(uint8_t)value}, 1);
}

static inline void takt_put_u16(takt_buffer *out, uint32_t value) {
    takt_put(out, (uint8_t[]){(uint8_t)(value >> 8), (uint8_t)value}, 2);
}

static inline void takt_put_u32(takt_buffer *out, uint32_t value) {
    takt_put_u16(out, value >> 16);
    takt_put_u16(out, value);
}

/* Overwrites a value that was put earlier. */
static inline void takt_patch_u16(takt_buffer *out, size_t offset, uint32_t value) {
    if (out->failed)
        return;
    out->data[offset] = (uint8_t)(value >> 8);
    out->data[offset + 1] = (uint8_t)value;
}

static inline void takt_patch_u32(takt_buffer *out, size_t offset, uint32_t value) {
    takt_patch_u16(out, offset, value >> 16);
    takt_patch_u16(out, offset + 2, value);
}

/* Begins an attribute; pass the result to takt_end_attribute, which fills in its length. */
static inline size_t takt_begin_attribute(takt_buffer *out, uint16_t name) {
    takt_put_u16(out, name);
    takt_put_u32(out, 0);
    return out->size;
}

static inline void takt_end_attribute(takt_buffer *out, size_t start) {
    takt_patch_u32(out, start - 4, (uint32_t)(out->size - start));
}

static inline takt_bytes takt_written(const takt_buffer *out) {
    return (takt_bytes){out->data, out->size};
}

#endif
