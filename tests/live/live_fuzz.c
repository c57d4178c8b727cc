/* Feeds bytes to both ends of the live channel, in pieces as a socket would. */
#include <stdlib.h>

#include "ipc/live.pb-c.h"
#include "ipc/live_frame.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Returns how many messages came before the end, or the first error. */
static size_t take_all(takt_bytes input, size_t piece, const ProtobufCMessageDescriptor *type) {
    takt_live_inbox inbox = {0};
    takt_arena arena = {0};
    takt_buffer again = {0};
    takt_error error = TAKT_OK;
    size_t count = 0;
    for (size_t at = 0; at < input.size && !error; at += piece) {
        takt_buffer_append(&inbox.bytes, input.data + at,
                           input.size - at < piece ? input.size - at : piece);
        void *message;
        while (
            !(error = takt_live_inbox_take(&inbox, type, TAKT_LARGEST_COMMAND, &arena, &message)) &&
            message) {
            takt_live_frame_append(&again, message);
            count++;
        }
    }
    takt_error_free(error);
    takt_buffer_free(&again);
    takt_arena_free(&arena);
    takt_buffer_free(&inbox.bytes);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const ProtobufCMessageDescriptor *types[] = {&takt__live__command__descriptor,
                                                 &takt__live__event__descriptor};
    takt_bytes input = {data, size};
    for (size_t i = 0; i < TAKT_COUNT(types); i++) {
        if (take_all(input, 3, types[i]) != take_all(input, size + 1, types[i]))
            abort();
    }
    return 0;
}
