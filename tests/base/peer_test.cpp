#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

extern "C" {
#include "base/os.h"
}

namespace {

TEST(TcpPeer, IsKnownByTheOwnerOfItsSocket) {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    auto *name = reinterpret_cast<sockaddr *>(&address);
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
    ASSERT_EQ(bind(listener, name, size), 0);
    ASSERT_EQ(listen(listener, 1), 0);
    ASSERT_EQ(getsockname(listener, name, &size), 0);
    ASSERT_EQ(connect(client, name, size), 0);
    int connection = accept(listener, nullptr, nullptr);
    EXPECT_FALSE(takt_tcp_peer_is_another_user(connection));

    /* Only root can give a socket away. */
    bool is_given_away = fchown(client, geteuid() + 1, getegid()) == 0;
    EXPECT_EQ(takt_tcp_peer_is_another_user(connection), is_given_away);
    close(client);
    EXPECT_TRUE(takt_tcp_peer_is_another_user(connection));
    close(connection);
    close(listener);
}

} // namespace
