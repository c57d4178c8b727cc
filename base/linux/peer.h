/* Who is at the other end of a Unix socket. */
#ifndef TAKT_BASE_LINUX_PEER_H
#define TAKT_BASE_LINUX_PEER_H

#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

static inline bool takt_peer_is_self_or_root(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

#endif
