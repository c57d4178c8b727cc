#include "ipc/block.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

#include "base/real_time.h"

enum {
    CHECKSUM_SIZE = 8,
    KIND_AT = 8,
    STORED_SIZE_AT = 12,
    SIZE_AT = 16,
    TURNS_AT = 20,
    LEAST_AT = 24,
    GREATEST_AT = 32
};
enum {
    COMPRESSION_LEVEL = 1
};

void takt_put_number(uint8_t *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> (8 * i));
}

uint64_t takt_get_number(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

bool takt_read_at(int file, uint64_t offset, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file, (char *)data + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool takt_write_all(int file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, (const char *)data + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

static uint64_t checksum(const takt_buffer *framed, uint64_t offset) {
    return XXH3_64bits_withSeed(framed->data + CHECKSUM_SIZE, framed->size - CHECKSUM_SIZE, offset);
}

/* To make a context takes longer than a small trace does, so the one that was last used is kept. */
static ZSTD_CCtx *_Atomic spare_compressor;
static ZSTD_DCtx *_Atomic spare_inflater;

takt_error takt_block_pack(takt_block_packer *packer, takt_block block, takt_bytes payload) {
    packer->start_ns = takt_real_time_ns();
    if (payload.size > TAKT_LARGEST_BLOCK)
        return takt_error_new("a block of %zu bytes exceeds the format's 256 MiB", payload.size);
    if (!packer->compressor && !(packer->compressor = atomic_exchange(&spare_compressor, NULL)))
        packer->compressor = ZSTD_createCCtx();
    size_t bound = ZSTD_compressBound(payload.size);
    packer->framed.size = 0;
    uint8_t *frame = takt_buffer_extend(&packer->framed, TAKT_BLOCK_FRAME_SIZE + bound);
    if (!frame || !packer->compressor)
        return takt_error_no_memory();
    size_t stored = ZSTD_compressCCtx(packer->compressor, frame + TAKT_BLOCK_FRAME_SIZE, bound,
                                      payload.data, payload.size, COMPRESSION_LEVEL);
    if (ZSTD_isError(stored))
        return takt_error_new("cannot compress a block: %s", ZSTD_getErrorName(stored));

    packer->framed.size = TAKT_BLOCK_FRAME_SIZE + stored;
    takt_put_number(frame + KIND_AT, block.kind, 4);
    takt_put_number(frame + STORED_SIZE_AT, stored, 4);
    takt_put_number(frame + SIZE_AT, payload.size, 4);
    takt_put_number(frame + TURNS_AT, block.turns, 4);
    takt_put_number(frame + LEAST_AT, block.least_ns, 8);
    takt_put_number(frame + GREATEST_AT, block.greatest_ns, 8);
    takt_put_number(frame, checksum(&packer->framed, block.offset), CHECKSUM_SIZE);
    return TAKT_OK;
}

takt_error takt_block_pack_message(takt_block_packer *packer, takt_block block,
                                   const ProtobufCMessage *message) {
    packer->payload.size = 0;
    uint8_t *room =
        takt_buffer_extend(&packer->payload, protobuf_c_message_get_packed_size(message));
    if (!room)
        return takt_error_no_memory();
    return takt_block_pack(packer, block,
                           (takt_bytes){room, protobuf_c_message_pack(message, room)});
}

void takt_block_packer_free(takt_block_packer *packer) {
    if (packer->compressor)
        ZSTD_freeCCtx(atomic_exchange(&spare_compressor, packer->compressor));
    packer->compressor = NULL;
    takt_buffer_free(&packer->payload);
    takt_buffer_free(&packer->framed);
}

takt_block_state takt_block_read(int file, uint64_t file_size, uint64_t offset, takt_block *block,
                                 takt_buffer *framed) {
    uint8_t frame[TAKT_BLOCK_FRAME_SIZE];
    if (offset + sizeof frame > file_size || !takt_read_at(file, offset, frame, sizeof frame))
        return TAKT_BLOCK_CUT;
    *block = (takt_block){
        .offset = offset,
        .kind = (uint32_t)takt_get_number(frame + KIND_AT, 4),
        .stored_size = (uint32_t)takt_get_number(frame + STORED_SIZE_AT, 4),
        .size = (uint32_t)takt_get_number(frame + SIZE_AT, 4),
        .turns = (uint32_t)takt_get_number(frame + TURNS_AT, 4),
        .least_ns = takt_get_number(frame + LEAST_AT, 8),
        .greatest_ns = takt_get_number(frame + GREATEST_AT, 8),
    };
    if (block->size > TAKT_LARGEST_BLOCK || block->stored_size > ZSTD_compressBound(block->size))
        return TAKT_BLOCK_DAMAGED;
    if (offset + sizeof frame + block->stored_size > file_size)
        return TAKT_BLOCK_CUT;

    framed->size = 0;
    if (!takt_buffer_extend(framed, sizeof frame + block->stored_size) ||
        !takt_read_at(file, offset, framed->data, framed->size))
        return TAKT_BLOCK_CUT;
    bool intact = takt_get_number(frame, CHECKSUM_SIZE) == checksum(framed, offset);
    return intact ? TAKT_BLOCK_WHOLE : TAKT_BLOCK_DAMAGED;
}

static void *allocate(void *arena, size_t size) {
    return takt_arena_alloc(arena, 1, size ? size : 1);
}

static void leave_to_arena(void *arena, void *pointer) {
    (void)arena;
    (void)pointer;
}

void *takt_message_unpack(takt_bytes bytes, const ProtobufCMessageDescriptor *type,
                          takt_arena *arena) {
    ProtobufCAllocator allocator = {allocate, leave_to_arena, arena};
    return protobuf_c_message_unpack(type, &allocator, bytes.size, bytes.data);
}

void takt_block_move(takt_buffer *framed, uint64_t offset) {
    takt_put_number(framed->data, checksum(framed, offset), CHECKSUM_SIZE);
}

static bool inflate_into(uint8_t *payload, const takt_block *block, const takt_buffer *framed) {
    ZSTD_DCtx *inflater = atomic_exchange(&spare_inflater, NULL);
    if (!inflater)
        inflater = ZSTD_createDCtx();
    bool is_whole =
        payload && inflater &&
        ZSTD_decompressDCtx(inflater, payload, block->size, framed->data + TAKT_BLOCK_FRAME_SIZE,
                            block->stored_size) == block->size;
    ZSTD_freeDCtx(atomic_exchange(&spare_inflater, inflater));
    return is_whole;
}

takt_bytes takt_block_bytes(const takt_block *block, const takt_buffer *framed, takt_arena *arena) {
    uint8_t *payload = takt_arena_alloc(arena, (size_t)block->size + 1, 1);
    return inflate_into(payload, block, framed) ? (takt_bytes){payload, block->size}
                                                : (takt_bytes){0};
}

uint8_t *takt_block_inflate(const takt_block *block, const takt_buffer *framed) {
    uint8_t *payload = malloc((size_t)block->size + 1);
    if (inflate_into(payload, block, framed))
        return payload;
    free(payload);
    return NULL;
}

void *takt_block_unpack(const takt_block *block, const takt_buffer *framed,
                        const ProtobufCMessageDescriptor *type, takt_arena *arena) {
    uint8_t *payload = takt_block_inflate(block, framed);
    void *message =
        payload ? takt_message_unpack((takt_bytes){payload, block->size}, type, arena) : NULL;
    free(payload);
    return message;
}
