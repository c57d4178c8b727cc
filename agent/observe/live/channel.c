#include "agent/observe/live/channel.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "agent/observe/live/clients.h"
#include "base/background.h"
#include "base/lock.h"
#include "base/os.h"
#include "base/real_time.h"

enum {
    /* At the end, a client that takes nothing for this long is given up. */
    PARTING_MS = 200,
    DRIVER_PARTING_MS = 5000,
    /* How long the listener rests when there is no free slot or descriptor. */
    REST_MS = 100,
    GATHERING_MS = 2,
    BELL = TAKT_MOST_CLIENTS,
    LISTENER,
};

void takt_channel_ring(takt_channel *channel) {
    if (!channel->has_rung)
        channel->has_rung = takt_bell_ring(channel->bell);
}

static takt_connection *connection_of(takt_channel *channel, takt_client client) {
    TAKT_EACH_CONNECTION(channel) {
        if (connection->client == client && connection->socket >= 0)
            return connection;
    }
    return NULL;
}

static void review_topics(takt_channel *channel) {
    uint32_t topics = 0;
    bool has_clients = false;
    TAKT_EACH_CONNECTION(channel) {
        topics |= connection->topics;
        has_clients |= connection->socket >= 0;
    }
    channel->has_clients = has_clients;
    channel->topics = topics;
    channel->settings.topics_changed(topics);
}

/* The slot stays taken until takt_channel_take has said so. */
static void part_from(takt_channel *channel, takt_connection *connection) {
    close(connection->socket);
    takt_buffer_free(&connection->inbox.bytes);
    takt_buffer_free(&connection->backlog);
    *connection = (takt_connection){.client = connection->client, .socket = -1};
    review_topics(channel);
    pthread_cond_signal(&channel->asked);
    pthread_cond_broadcast(&channel->taken);
}

static takt_connection *free_slot(takt_channel *channel) {
    for (size_t i = 0; i < TAKT_MOST_CLIENTS; i++) {
        if (!channel->connections[i].client)
            return &channel->connections[i];
    }
    return NULL;
}

/* Returns false if nobody can be taken in for now. */
static bool welcome(takt_channel *channel) {
    takt_connection *connection = free_slot(channel);
    if (!connection)
        return false;
    int socket = accept4(channel->settings.listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (socket < 0)
        return errno == EAGAIN || errno == EINTR || errno == ECONNABORTED;
    if (!takt_peer_is_self_or_root(socket)) {
        close(socket);
        return true;
    }
    *connection = (takt_connection){
        .client = ++channel->clients, .socket = socket, .topics = channel->settings.topics};
    review_topics(channel);
    Takt__Live__Event event = TAKT__LIVE__EVENT__INIT;
    event.what_case = TAKT__LIVE__EVENT__WHAT_HELLO;
    event.hello = &channel->settings.hello;
    event.hello->turns = channel->turns;
    takt_connection_add(connection, &event);
    takt_buffer_append(&connection->backlog, channel->paused.data, channel->paused.size);
    return true;
}

static void add_reply(takt_connection *connection, Takt__Live__Reply *reply) {
    Takt__Live__Event event = TAKT__LIVE__EVENT__INIT;
    event.what_case = TAKT__LIVE__EVENT__WHAT_REPLY;
    event.reply = reply;
    takt_connection_add(connection, &event);
}

static bool may_ask(const takt_connection *connection) {
    return !connection->awaits_reply && !connection->is_ending &&
           takt_backlog_of(connection) < 2 * (size_t)TAKT_FULL_BACKLOG;
}

static void take_command(takt_channel *channel, takt_connection *connection) {
    takt_arena arena = {0};
    void *message;
    takt_error error = takt_live_inbox_take(&connection->inbox, &takt__live__command__descriptor,
                                            TAKT_LARGEST_COMMAND, &arena, &message);
    if (message) {
        connection->command = *(Takt__Live__Command *)message;
        connection->command.base =
            (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&takt__live__command__descriptor);
        connection->has_command = connection->awaits_reply = true;
        pthread_cond_signal(&channel->asked);
    } else if (error) {
        Takt__Live__Reply reply = TAKT__LIVE__REPLY__INIT;
        reply.error = (char *)takt_error_text(error);
        add_reply(connection, &reply);
        connection->is_ending = true;
    }
    takt_error_free(error);
    takt_arena_free(&arena);
}

/* Returns whether the client is still there. */
static bool send_backlog(takt_channel *channel, takt_connection *connection) {
    takt_buffer *backlog = &connection->backlog;
    size_t left = takt_backlog_of(connection);
    ssize_t count =
        left ? send(connection->socket, backlog->data + connection->sent, left, MSG_NOSIGNAL) : 0;
    if (backlog->failed || (count < 0 && errno != EAGAIN && errno != EINTR))
        return false;
    if (count <= 0)
        return true;
    channel->is_gathering = true;
    connection->sent += (size_t)count;
    left -= (size_t)count;
    if (connection->sent >= left) {
        memmove(backlog->data, backlog->data + connection->sent, left);
        backlog->size = left;
        connection->sent = 0;
    }
    if (left < TAKT_FULL_BACKLOG / 2)
        takt_connection_own_up(connection);
    pthread_cond_broadcast(&channel->taken);
    return true;
}

static void serve(takt_channel *channel, takt_connection *connection, short happened) {
    bool is_there =
        !(happened & (POLLERR | POLLNVAL)) && (happened & POLLIN || !(happened & POLLHUP));
    if (is_there && happened & POLLIN) {
        ssize_t count = takt_live_inbox_fill(&connection->inbox, connection->socket);
        connection->is_mute = count == 0;
        is_there = count >= 0 || errno == EAGAIN || errno == EINTR;
    }
    is_there = is_there && send_backlog(channel, connection);
    if (is_there && may_ask(connection))
        take_command(channel, connection);
    if (!is_there || (connection->is_ending && !takt_backlog_of(connection)))
        part_from(channel, connection);
}

/* Returns how long to wait for them; 0 if the channel has closed and they have all gone. */
static int list_sockets(const takt_channel *channel, struct pollfd *sockets, bool is_resting) {
    int patience_ms = is_resting ? REST_MS : -1;
    if (channel->is_closing || channel->is_gathering)
        patience_ms = channel->is_closing ? 0 : GATHERING_MS;
    for (size_t i = 0; i < TAKT_MOST_CLIENTS; i++) {
        const takt_connection *connection = &channel->connections[i];
        sockets[i] = (struct pollfd){.fd = connection->client ? connection->socket : -1};
        sockets[i].events = (short)((may_ask(connection) && !connection->is_mute ? POLLIN : 0) |
                                    (takt_backlog_of(connection) ? POLLOUT : 0));
        int own_ms = connection->client == channel->driver ? DRIVER_PARTING_MS : PARTING_MS;
        if (channel->is_closing && sockets[i].fd >= 0 && own_ms > patience_ms)
            patience_ms = own_ms;
    }
    bool listens = !channel->is_closing && !is_resting;
    sockets[BELL] = (struct pollfd){channel->bell, POLLIN, 0};
    sockets[LISTENER] = (struct pollfd){listens ? channel->settings.listener : -1, POLLIN, 0};
    return patience_ms;
}

static void *keep_serving(void *argument) {
    takt_channel *channel = argument;
    struct pollfd sockets[LISTENER + 1];
    uint64_t deadline_ns = UINT64_MAX;
    takt_acquire(&channel->lock);
    for (bool is_resting = false; takt_real_time_ns() < deadline_ns;) {
        int patience_ms = list_sockets(channel, sockets, is_resting);
        bool is_closing = channel->is_closing;
        if (is_closing && deadline_ns == UINT64_MAX)
            deadline_ns = takt_real_time_ns() + DRIVER_PARTING_MS * TAKT_NS_PER_MS;
        takt_release(&channel->lock);
        int ready = poll(sockets, TAKT_COUNT(sockets), patience_ms);
        takt_acquire(&channel->lock);
        if (is_closing && ready <= 0)
            break;
        if (sockets[BELL].revents)
            channel->has_rung = !takt_bell_silence(channel->bell);
        channel->is_gathering = false;
        for (size_t i = 0; i < TAKT_MOST_CLIENTS; i++) {
            if (sockets[i].fd >= 0)
                serve(channel, &channel->connections[i], sockets[i].revents);
        }
        is_resting = sockets[LISTENER].revents && !channel->is_closing && !welcome(channel);
    }
    TAKT_EACH_CONNECTION(channel) {
        if (connection->socket >= 0)
            part_from(channel, connection);
    }
    takt_release(&channel->lock);
    return NULL;
}

takt_error takt_channel_new(const takt_channel_settings *settings, takt_channel **out) {
    takt_channel *channel = calloc(1, sizeof *channel);
    int bell = channel ? takt_bell_new() : -1;
    int failure = bell < 0 ? errno : 0;
    if (bell >= 0) {
        channel->settings = *settings;
        channel->bell = bell;
        channel->lock = (takt_lock)TAKT_LOCK(CHANNEL);
        pthread_cond_init(&channel->asked, NULL);
        pthread_cond_init(&channel->taken, NULL);
        failure = takt_background_start(&channel->thread, "takt-channel", keep_serving, channel);
        if (!failure) {
            *out = channel;
            return TAKT_OK;
        }
        close(bell);
    }
    close(settings->listener);
    free(channel);
    return takt_error_system(failure, "cannot start the live channel");
}

void takt_channel_close(takt_channel *channel, Takt__Live__End *end) {
    Takt__Live__Event event = TAKT__LIVE__EVENT__INIT;
    event.what_case = TAKT__LIVE__EVENT__WHAT_END;
    event.end = end;
    takt_acquire(&channel->lock);
    TAKT_EACH_CONNECTION(channel) {
        takt_connection_add(connection, &event);
        connection->is_ending = true;
    }
    channel->is_closing = true;
    takt_channel_ring(channel);
    pthread_cond_signal(&channel->asked);
    takt_release(&channel->lock);
    pthread_join(channel->thread, NULL);
    close(channel->settings.listener);
    close(channel->bell);
}

static bool find_request(takt_channel *channel, takt_request *request) {
    takt_client last = request->client;
    takt_connection *chosen = NULL;
    /* Each in turn, from the one after the last. */
    TAKT_EACH_CONNECTION(channel) {
        if ((connection->has_command || connection->socket < 0) &&
            (!chosen || connection->client - last - 1 < chosen->client - last - 1))
            chosen = connection;
    }
    if (!chosen)
        return false;
    *request = (takt_request){chosen->client, chosen->socket < 0, chosen->command};
    chosen->has_command = false;
    if (request->has_left) {
        takt_buffer_free(&chosen->backlog);
        chosen->client = 0;
    }
    return true;
}

bool takt_channel_take(takt_channel *channel, takt_request *request) {
    takt_acquire(&channel->lock);
    while (!channel->is_closing && !find_request(channel, request))
        pthread_cond_wait(&channel->asked, &channel->lock.mutex);
    bool is_open = !channel->is_closing;
    takt_release(&channel->lock);
    return is_open;
}

void takt_channel_reply(takt_channel *channel, takt_client client, Takt__Live__Reply *reply) {
    takt_acquire(&channel->lock);
    takt_connection *connection = connection_of(channel, client);
    if (connection && !channel->is_closing) {
        takt_buffer shapes = {0};
        Takt__Live__Reply whole = *reply;
        whole.shapes = takt_connection_take_shapes(channel, connection, &shapes, &whole.n_shapes);
        add_reply(connection, &whole);
        takt_buffer_free(&shapes);
        connection->awaits_reply = false;
        takt_channel_ring(channel);
    }
    takt_release(&channel->lock);
}

void takt_channel_subscribe(takt_channel *channel, takt_client client, uint32_t topics) {
    takt_acquire(&channel->lock);
    takt_connection *connection = connection_of(channel, client);
    if (connection)
        connection->topics = topics;
    review_topics(channel);
    takt_release(&channel->lock);
}

void takt_channel_set_driver(takt_channel *channel, takt_client client) {
    takt_acquire(&channel->lock);
    channel->driver = client;
    pthread_cond_broadcast(&channel->taken);
    takt_release(&channel->lock);
}
