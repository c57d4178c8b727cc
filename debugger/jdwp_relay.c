#include "debugger/jdwp_relay.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/os.h"
#include "debugger/loopback.h"

#define HANDSHAKE "JDWP-Handshake"

enum {
    HANDSHAKE_SIZE = sizeof HANDSHAKE - 1
};

struct takt_jdwp_relay {
    int for_jvm, for_debugger; /* listeners; -1 once closed */
    int stop;                  /* readable once the thread is to end */
    pthread_t thread;
    bool has_thread;
};

/* What has come from one end, and has yet to go to the other. */
typedef struct direction {
    int from, to;
    char bytes[8192];
    size_t sent, size;
} direction;

static void close_once(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static bool await_input(const takt_jdwp_relay *relay, int descriptor) {
    struct pollfd watched[] = {{relay->stop, POLLIN, 0}, {descriptor, POLLIN, 0}};
    return poll(watched, 2, -1) > 0 && !watched[0].revents;
}

static bool say_handshake(int peer) {
    return send(peer, HANDSHAKE, HANDSHAKE_SIZE, MSG_NOSIGNAL) == HANDSHAKE_SIZE;
}

static bool hear_handshake(const takt_jdwp_relay *relay, int peer) {
    char heard;
    for (const char *expected = HANDSHAKE; *expected; expected++)
        if (!await_input(relay, peer) || read(peer, &heard, 1) != 1 || heard != *expected)
            return false;
    return true;
}

/* The first peer of this user that speaks JDWP, or -1. A JVM speaks only when spoken to. */
static int admit(takt_jdwp_relay *relay, int *listener, bool is_jvm) {
    int peer = -1;
    while (peer < 0 && await_input(relay, *listener)) {
        peer = accept4(*listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
        bool is_welcome = peer >= 0 && !takt_tcp_peer_is_another_user(peer) &&
                          (is_jvm ? say_handshake(peer) && hear_handshake(relay, peer)
                                  : hear_handshake(relay, peer) && say_handshake(peer));
        if (is_welcome)
            setsockopt(peer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        else
            close_once(&peer);
    }
    close_once(listener);
    return peer;
}

static struct pollfd need_of(const direction *way) {
    return way->sent < way->size ? (struct pollfd){way->to, POLLOUT, 0}
                                 : (struct pollfd){way->from, POLLIN, 0};
}

/* False once an end has hung up. */
static bool advance(direction *way) {
    ssize_t count;
    if (way->sent < way->size) {
        count = send(way->to, way->bytes + way->sent, way->size - way->sent, MSG_NOSIGNAL);
        way->sent += count > 0 ? (size_t)count : 0;
    } else {
        count = read(way->from, way->bytes, sizeof way->bytes);
        way->sent = 0;
        way->size = count > 0 ? (size_t)count : 0;
    }
    return count > 0 || (count < 0 && errno == EAGAIN);
}

static void *serve(void *argument) {
    takt_jdwp_relay *relay = argument;
    int jvm = admit(relay, &relay->for_jvm, true);
    int debugger = jvm < 0 ? -1 : admit(relay, &relay->for_debugger, false);
    direction up = {.from = debugger, .to = jvm}, down = {.from = jvm, .to = debugger};
    for (bool goes_on = debugger >= 0; goes_on;) {
        struct pollfd watched[] = {{relay->stop, POLLIN, 0}, need_of(&up), need_of(&down)};
        goes_on = poll(watched, 3, -1) > 0 && !watched[0].revents &&
                  (!watched[1].revents || advance(&up)) && (!watched[2].revents || advance(&down));
    }
    close_once(&jvm);
    close_once(&debugger);
    return NULL;
}

/* Signals stay with the session's thread, whose waits they are to interrupt. */
static takt_error start_thread(takt_jdwp_relay *relay) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    relay->stop = takt_bell_new();
    int failure = relay->stop < 0 ? errno : pthread_create(&relay->thread, NULL, serve, relay);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    relay->has_thread = !failure;
    return failure ? takt_error_system(failure, "cannot wait for a Java debugger") : TAKT_OK;
}

takt_error takt_jdwp_relay_new(uint16_t *debugger_port, uint16_t *jvm_port, takt_jdwp_relay **out) {
    takt_jdwp_relay *relay = malloc(sizeof *relay);
    if (!relay)
        return takt_error_no_memory();
    *relay = (takt_jdwp_relay){.for_jvm = -1, .for_debugger = -1, .stop = -1};
    *jvm_port = 0;
    takt_error error = takt_loopback_listen(debugger_port, &relay->for_debugger);
    if (!error && !(error = takt_loopback_listen(jvm_port, &relay->for_jvm)))
        error = start_thread(relay);
    if (error)
        takt_jdwp_relay_free(relay);
    else
        *out = relay;
    return error;
}

void takt_jdwp_relay_free(takt_jdwp_relay *relay) {
    if (!relay)
        return;
    if (relay->has_thread) {
        takt_bell_ring(relay->stop);
        pthread_join(relay->thread, NULL);
    }
    close_once(&relay->for_jvm);
    close_once(&relay->for_debugger);
    close_once(&relay->stop);
    free(relay);
}
