/* The framing of messages on the live channel, for both of its ends.
 *
 * Threads: no lock. Memory: a zeroed inbox is empty and ready. */
#ifndef TAKT_IPC_LIVE_FRAME_H
#define TAKT_IPC_LIVE_FRAME_H

#include <protobuf-c/protobuf-c.h>
#include <sys/types.h>
#include <sys/un.h>

#include "base/arena.h"
#include "base/buffer.h"

enum {
    TAKT_LIVE_PROTOCOL = 1,
    TAKT_LARGEST_COMMAND = 4096,
    TAKT_LARGEST_EVENT = 256 << 20,
};

void takt_live_frame_append(takt_buffer *out, const ProtobufCMessage *message);

/* Bytes that have been received. The receiver appends to `bytes`. */
typedef struct takt_live_inbox {
    takt_buffer bytes;
    size_t taken;
} takt_live_inbox;

/* Decodes the next message into `arena`; `*message` is NULL if it has not all come yet. After an
 * error, nothing more can be read. */
takt_error takt_live_inbox_take(takt_live_inbox *inbox, const ProtobufCMessageDescriptor *type,
                                size_t largest, takt_arena *arena, void **message);

/* Reads once from `socket`. Returns what recv does. */
ssize_t takt_live_inbox_fill(takt_live_inbox *inbox, int socket);

/* The address of the socket at `path`. A path that is too long for one is reached through its
 * folder, which `*folder` then holds open; the caller closes it, unless it is -1. */
takt_error takt_live_address(const char *path, struct sockaddr_un *address, int *folder);

#endif
