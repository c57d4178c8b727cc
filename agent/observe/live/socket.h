/* The socket of `listen=PATH`, which only its owner can open, and which appears only once it
 * listens. Threads: any. */
#ifndef TAKT_AGENT_OBSERVE_LIVE_SOCKET_H
#define TAKT_AGENT_OBSERVE_LIVE_SOCKET_H

#include "base/buffer.h"

/* Replaces a socket that nobody listens on, and nothing else. If somebody does, as when the program
 * starts another JVM, it takes PATH.2 or a later number. `taken` gets the path. */
takt_error takt_socket_listen(const char *path, int *listener, takt_buffer *taken);

#endif
