/* Who is at the other end of a TCP connection over IPv4, if that is on this machine. */
#ifndef TAKT_BASE_LINUX_TCP_PEER_H
#define TAKT_BASE_LINUX_TCP_PEER_H

#include <netinet/in.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>

/* True if the kernel knows that end, and it is not held open by this user or by root. */
static inline bool takt_tcp_peer_is_another_user(int connection) {
    struct sockaddr_in ours, theirs;
    memset(&ours, 0, sizeof ours);
    theirs = ours;
    socklen_t our_size = sizeof ours, their_size = sizeof theirs;
    if (getsockname(connection, (struct sockaddr *)&ours, &our_size) != 0 ||
        getpeername(connection, (struct sockaddr *)&theirs, &their_size) != 0)
        return true;
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } request;
    memset(&request, 0, sizeof request);
    request.header.nlmsg_len = sizeof request;
    request.header.nlmsg_type = SOCK_DIAG_BY_FAMILY;
    request.header.nlmsg_flags = NLM_F_REQUEST;
    request.body.sdiag_family = AF_INET;
    request.body.sdiag_protocol = IPPROTO_TCP;
    request.body.idiag_states = ~0U;
    struct inet_diag_sockid *id = &request.body.id;
    id->idiag_sport = theirs.sin_port;
    id->idiag_dport = ours.sin_port;
    id->idiag_src[0] = theirs.sin_addr.s_addr;
    id->idiag_dst[0] = ours.sin_addr.s_addr;
    id->idiag_cookie[0] = id->idiag_cookie[1] = INET_DIAG_NOCOOKIE;
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } reply;
    int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (kernel < 0)
        return false;
    /* For a peer on another machine the kernel may give a listener that has the same port. */
    bool is_known = send(kernel, &request, sizeof request, 0) == sizeof request &&
                    recv(kernel, &reply, sizeof reply, MSG_DONTWAIT) == sizeof reply &&
                    reply.header.nlmsg_type == SOCK_DIAG_BY_FAMILY &&
                    reply.body.id.idiag_dport == ours.sin_port;
    close(kernel);
    /* One that has been closed counts as root's. */
    return is_known && (!reply.body.idiag_inode ||
                        (reply.body.idiag_uid != geteuid() && reply.body.idiag_uid != 0));
}

#endif
