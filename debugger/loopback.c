#include "debugger/loopback.h"

#include <errno.h>
#include <netinet/in.h>
#include <sys/socket.h>

takt_error takt_loopback_listen(uint16_t *port, int *listener) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    *listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (*listener < 0 || setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(*listener, (struct sockaddr *)&address, size) || listen(*listener, 4) ||
        getsockname(*listener, (struct sockaddr *)&address, &size))
        return takt_error_system(errno, "cannot listen on 127.0.0.1:%u", *port);
    *port = ntohs(address.sin_port);
    return TAKT_OK;
}
