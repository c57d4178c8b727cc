#include "ipc/live_frame.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/os.h"
#include "ipc/block.h"

enum {
    PREFIX_SIZE = 4,
    READ_SIZE = 64 * 1024
};

void takt_live_frame_append(takt_buffer *out, const ProtobufCMessage *message) {
    size_t size = protobuf_c_message_get_packed_size(message);
    uint8_t *frame = takt_buffer_extend(out, PREFIX_SIZE + size);
    if (!frame)
        return;
    takt_put_number(frame, size, PREFIX_SIZE);
    protobuf_c_message_pack(message, frame + PREFIX_SIZE);
}

takt_error takt_live_inbox_take(takt_live_inbox *inbox, const ProtobufCMessageDescriptor *type,
                                size_t largest, takt_arena *arena, void **message) {
    *message = NULL;
    if (inbox->bytes.failed)
        return takt_error_no_memory();
    size_t left = inbox->bytes.size - inbox->taken;
    if (left < PREFIX_SIZE)
        return TAKT_OK;
    const uint8_t *frame = inbox->bytes.data + inbox->taken;
    size_t size = takt_get_number(frame, PREFIX_SIZE);
    if (size > largest)
        return takt_error_new("a frame claims %zu bytes, and a %s has at most %zu", size,
                              type->name, largest);
    if (left - PREFIX_SIZE < size)
        return TAKT_OK;
    inbox->taken += PREFIX_SIZE + size;
    *message = takt_message_unpack((takt_bytes){frame + PREFIX_SIZE, size}, type, arena);
    return *message ? TAKT_OK : takt_error_new("a frame does not hold a %s", type->name);
}

ssize_t takt_live_inbox_fill(takt_live_inbox *inbox, int socket) {
    takt_buffer *bytes = &inbox->bytes;
    if (inbox->taken) {
        bytes->size -= inbox->taken;
        memmove(bytes->data, bytes->data + inbox->taken, bytes->size);
        inbox->taken = 0;
    }
    void *room = takt_buffer_extend(bytes, READ_SIZE);
    if (!room) {
        errno = ENOMEM;
        return -1;
    }
    ssize_t count = recv(socket, room, READ_SIZE, MSG_DONTWAIT);
    bytes->size -= READ_SIZE - (size_t)(count > 0 ? count : 0);
    return count;
}

takt_error takt_live_address(const char *path, struct sockaddr_un *address, int *folder) {
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    *folder = -1;
    char *text = address->sun_path;
    size_t room = sizeof address->sun_path;
    if ((size_t)snprintf(text, room, "%s", path) < room)
        return TAKT_OK;
    const char *slash = strrchr(path, '/');
    if (slash) {
        char *folder_path = strndup(path, (size_t)(slash - path) + 1);
        *folder = folder_path ? takt_open_folder(folder_path) : -1;
        free(folder_path);
        if (*folder < 0)
            return takt_error_system(errno, "cannot open the folder of %s", path);
        if (takt_path_in_open_folder(text, room, *folder, slash + 1))
            return TAKT_OK;
    }
    return takt_error_new("the name of the socket %s is too long", path);
}
